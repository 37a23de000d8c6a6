import { revealHidden } from "@/components/ui/format";
import { Markdown } from "@/components/ui/markdown";
import { parseAnyMarkdown } from "@/lib/engine/thread/large-markdown";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { withQuery } from "@/lib/surfaces/web/search-params";

export function imageUrl({ id, version }: SkillDetail, path: string): string {
  return withQuery(`/api/v1/skills/${id}/versions/${encodeURIComponent(version)}/image`, { path });
}

/** Markdown of a published version, whose links and images lead to that version's files if the reader may read them. */
export async function SkillMarkdown({
  skill,
  text,
  path,
}: {
  skill: SkillDetail;
  text: string;
  path?: string;
}) {
  const readable = new Set(skill.cannotRead ? [] : skill.files.map((file) => file.path));
  const version = skill.status === "live" ? undefined : skill.version;
  return (
    <Markdown
      text={text}
      tree={await parseAnyMarkdown(revealHidden(text))}
      path={path}
      hrefOfFile={(file) =>
        readable.has(file) ? skillPageUrl(skill.id, "files", { version, file, view: "preview" }) : undefined
      }
      srcOfImage={(file) => (readable.has(file) ? imageUrl(skill, file) : undefined)}
    />
  );
}
