import { Download } from "lucide-react";

import { useT } from "#use-t";
import { buttonClass } from "@/components/ui/button";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

const LABELS = { csv: "CSV", jsonl: "JSON Lines", md: "Markdown" };

interface Props {
  /** What is exported, for screen readers. */
  name: string;
  path: string;
  query: Query;
  formats?: (keyof typeof LABELS)[];
}

export function ExportLinks({ name, path, query, formats = ["csv", "jsonl"] }: Props) {
  const t = useT();
  return formats.map((format) => (
    <a
      key={format}
      download
      className={buttonClass({})}
      href={withQuery(`/api/v1${path}`, { ...query, format })}
      aria-label={t("Export as {format}: {name}", { format: LABELS[format], name })}
    >
      <Download className="size-4" aria-hidden /> {LABELS[format]}
    </a>
  ));
}
