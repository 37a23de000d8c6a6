import type { CatalogItem } from "@/lib/features/registry/shared/skill-view";

import { connect } from "../api";
import { print } from "../output";
import { plural } from "../wording";

interface SearchOptions {
  namespace?: string;
  tag?: string;
  limit: string;
}

const LINE_LENGTH = 150;

export async function search(
  words: string[],
  { namespace = "", tag = "", limit }: SearchOptions,
): Promise<void> {
  const query = new URLSearchParams({ q: words.join(" "), namespace, tag, limit });
  const { items, total } = await connect()<{ items: CatalogItem[]; total: number }>(
    `GET /skills?${query.toString()}`,
  );
  const lines = items.flatMap(({ id, name, version, risk, status, deprecated, userOnly, description }) => {
    const notes = [
      !id.endsWith(`/${name}`) && name,
      risk !== "low" && `${risk} risk`,
      status !== "live" && status,
      deprecated && "deprecated",
      userOnly && "only when a person asks for it",
    ];
    const shown = Array.from(description.replace(/\s+/g, " "));
    return [
      [`${id}@${version}`, ...notes].filter(Boolean).join("  "),
      `  ${shown.slice(0, LINE_LENGTH).join("")}${shown.length > LINE_LENGTH ? "…" : ""}`,
    ];
  });
  if (total > items.length)
    lines.push(`\n${items.length} of ${plural(total, "skill")}. Use --limit for more.`);
  print(items, lines.join("\n") || "No skill matches.");
}
