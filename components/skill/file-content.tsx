import { useT } from "#use-t";
import { Code } from "@/components/ui/code";
import { revealHidden } from "@/components/ui/format";
import { Empty } from "@/components/ui/layout";
import { SubTabs } from "@/components/ui/sub-tabs";
import { imageTypeOf } from "@/lib/engine/bundle/image-type";
import type { FileView } from "@/lib/features/registry/catalog/get-file";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { msg } from "@/lib/platform/messages/message";

import { imageUrl, SkillMarkdown } from "./skill-markdown";

interface Props {
  skill: SkillDetail;
  file: FileView;
  href: string;
  /** Which part of a long file this is, from 1. */
  part: number;
  isPreview: boolean;
}

const WRAPPED = "wrap-anywhere whitespace-pre-wrap";

/** A file as its source or, for Markdown and images, as a reader would see it. */
export function FileContent({ skill, file: { path, text, parts }, href, part, isPreview }: Props) {
  const t = useT();
  const image = imageTypeOf(path) && (
    <img
      src={imageUrl(skill, path)}
      alt={revealHidden(path)}
      className="rounded-lg border bg-paper scheme-light"
    />
  );
  if (text === null) return image || <Empty title={t("Binary files can't be shown")} />;

  const language = path.split(".").at(-1)?.toLowerCase() ?? "";
  const source = <Code numbered={part === 1} text={text} language={language} className={WRAPPED} />;
  const isMarkdown = ["md", "markdown"].includes(language) && parts === 1;
  const preview = isMarkdown ? <MarkdownFile skill={skill} path={path} text={text} /> : image;
  if (!preview) return source;
  return (
    <>
      <SubTabs
        label={t("File view")}
        tabs={[
          { label: t(msg("file_view_source", "Source")), href, isCurrent: !isPreview },
          { label: t("Preview"), href: `${href}&view=preview`, isCurrent: isPreview },
        ]}
      />
      {isPreview ? preview : source}
    </>
  );
}

function MarkdownFile({ skill, path, text }: { skill: SkillDetail; path: string; text: string }) {
  const frontmatter = /^---\r?\n.*?\n---(?=\r?\n|$)/s.exec(text)?.[0] ?? "";
  return (
    <div className="space-y-4 rounded-lg border p-4">
      {frontmatter && <Code text={frontmatter} language="yaml" className={WRAPPED} />}
      <SkillMarkdown skill={skill} path={path} text={text.slice(frontmatter.length)} />
    </div>
  );
}
