import { countBy } from "es-toolkit";

import { plural } from "@/lib/platform/text/wording";

/** Names each file at the top, and each folder with the number of its files. */
export function summarizeFiles(files: { name: string }[]): string {
  const counts = countBy(files, ({ name }) => `/${name.replace(/\/.*/s, "/")}`);
  return Object.entries(counts)
    .map(([top, count]) => (top.endsWith("/") ? `${top.slice(1)} (${plural(count, "file")})` : top.slice(1)))
    .join(", ");
}
