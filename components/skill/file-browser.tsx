import { useT } from "#use-t";
import { EditSkillButton } from "@/components/draft/edit-skill-button";
import { buttonClass, ButtonLink, DisabledButton } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { FileView } from "@/lib/features/registry/catalog/get-file";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { formatBytes } from "@/lib/platform/limits";

import { FileContent } from "./file-content";

interface Props {
  skill: SkillDetail;
  mayPublish: boolean;
  open: FileView;
  /** Which part of a long file `open` holds, from 1. */
  part: number;
  isPreview: boolean;
  hrefOfFile: (path: string) => string;
}

export function FileBrowser({ skill, mayPublish, open, part, isPreview, hrefOfFile }: Props) {
  const t = useT();
  const { id, version, files, source, cannotInstall } = skill;
  const isExecutable = files.some((file) => file.path === open.path && file.executable);
  const parts = open.parts ?? 1;
  const hrefOfPart = (number: number) => `${hrefOfFile(open.path)}&part=${number}`;
  return (
    <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <div className="space-y-3">
        <nav
          aria-label={t("Files")}
          className="max-h-56 overflow-y-auto rounded-lg border p-1 lg:max-h-[70vh]"
        >
          {files.map(({ path }) => (
            <Link
              key={path}
              href={hrefOfFile(path)}
              scroll={false}
              aria-current={path === open.path ? "true" : undefined}
              className="block rounded px-2 py-1.5 font-mono text-xs wrap-anywhere text-muted hover:bg-panel aria-[current]:bg-hover aria-[current]:text-ink"
            >
              {revealHidden(path)}
            </Link>
          ))}
        </nav>
        {cannotInstall ? (
          <DisabledButton reason={cannotInstall}>{t("Download")}</DisabledButton>
        ) : (
          <a
            href={`/api/v1/skills/${id}@${encodeURIComponent(version)}/archive`}
            download
            className={buttonClass({})}
          >
            {t("Download")}
          </a>
        )}
      </div>
      <Section
        title={revealHidden(open.path)}
        aside={
          <span className="flex flex-wrap items-center gap-3">
            {formatBytes(open.size)}
            {isExecutable && ` · ${t("Executable")}`}
            {mayPublish && !source && !skill.archived && (
              <EditSkillButton
                small
                skill={id}
                version={skill.status === "live" ? undefined : version}
                file={open.path}
              >
                {t("Edit file")}
              </EditSkillButton>
            )}
          </span>
        }
      >
        {open.warning && <Notice tone="warn" title={open.warning} />}
        {parts > 1 && (
          <nav aria-label={t("File parts")} className="flex items-center justify-end gap-2 text-muted">
            {t("Part {part} of {parts}", { part, parts })}
            {part > 1 && (
              <ButtonLink small href={hrefOfPart(part - 1)}>
                {t("Previous part")}
              </ButtonLink>
            )}
            {part < parts && (
              <ButtonLink small href={hrefOfPart(part + 1)}>
                {t("Next part")}
              </ButtonLink>
            )}
          </nav>
        )}
        <FileContent
          skill={skill}
          file={open}
          href={hrefOfFile(open.path)}
          part={part}
          isPreview={isPreview}
        />
      </Section>
    </div>
  );
}
