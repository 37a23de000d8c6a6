import { LRUCache } from "lru-cache";
import type { ReactElement } from "react";

import { revealHidden } from "@/components/ui/format";
import { Markdown } from "@/components/ui/markdown";
import { parseAnyMarkdown } from "@/lib/engine/thread/large-markdown";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { digestOf } from "@/lib/platform/digest";
import { withQuery } from "@/lib/surfaces/web/search-params";

export function imageUrl({ id, version }: SkillDetail, path: string): string {
  return withQuery(`/api/v1/skills/${id}/versions/${encodeURIComponent(version)}/image`, { path });
}

/** Parsing is half of the work of a skill's page, and a version never changes. The size is in characters of source. */
const rendered = new LRUCache<string, ReactElement>({
  maxSize: 400_000,
  ttl: 300_000,
  ttlAutopurge: true,
});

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
  // All that the result depends on. Its words are chosen later, in each reader's language.
  const key = digestOf([skill.id, skill.version, version ?? "", path ?? "", text, ...readable]);
  const known = rendered.get(key);
  if (known) return known;
  const element = Markdown({
    text,
    tree: await parseAnyMarkdown(revealHidden(text)),
    path,
    hrefOfFile: (file) =>
      readable.has(file) ? skillPageUrl(skill.id, "files", { version, file, view: "preview" }) : undefined,
    srcOfImage: (file) => (readable.has(file) ? imageUrl(skill, file) : undefined),
  });
  rendered.set(key, element, { size: text.length + 1000 });
  return element;
}
