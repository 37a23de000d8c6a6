import { countBy } from "es-toolkit";

import type { T } from "@/components/language/console-translator";

/** Names each file at the top, and each folder with the number of its files. */
export function summarizeFiles(t: T, files: { name: string }[]): string {
  const counts = countBy(files, ({ name }) => `/${name.replace(/\/.*/s, "/")}`);
  return Object.entries(counts)
    .map(([top, count]) =>
      top.endsWith("/")
        ? t("{folder} ({count, plural, one {# file} other {# files}})", { folder: top.slice(1), count })
        : top.slice(1),
    )
    .join(", ");
}
