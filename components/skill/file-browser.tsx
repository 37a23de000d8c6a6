import Link from "next/link";

import { Code } from "@/components/ui/code";
import { Empty, Section } from "@/components/ui/layout";
import { formatBytes } from "@/lib/base/limits";
import type { SkillDetail } from "@/lib/registry/get-skill";

interface Props {
  files: SkillDetail["files"];
  open: { path: string; size: number; text: string | null };
  hrefOfFile: (path: string) => string;
}

export function FileBrowser({ files, open, hrefOfFile }: Props) {
  const isExecutable = files.some((file) => file.path === open.path && file.executable);
  return (
    <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <nav aria-label="Files" className="max-h-56 overflow-y-auto rounded-lg border p-1 lg:max-h-[70vh]">
        {files.map(({ path }) => (
          <Link
            key={path}
            href={hrefOfFile(path)}
            scroll={false}
            prefetch={false}
            aria-current={path === open.path ? "true" : undefined}
            className="block rounded px-2 py-1.5 font-mono text-xs wrap-anywhere text-muted hover:bg-panel aria-[current]:bg-hover aria-[current]:text-ink"
          >
            {path}
          </Link>
        ))}
      </nav>
      <Section title={open.path} aside={`${formatBytes(open.size)}${isExecutable ? " · executable" : ""}`}>
        {open.text === null ? (
          <Empty title="This file can't be shown">It is not UTF-8 text, or it is larger than 1 MiB.</Empty>
        ) : (
          <Code
            text={open.text}
            language={open.path.split(".").at(-1)?.toLowerCase() ?? ""}
            className="wrap-anywhere whitespace-pre-wrap"
          />
        )}
      </Section>
    </div>
  );
}
