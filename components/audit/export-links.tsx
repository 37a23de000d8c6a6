import { Download } from "lucide-react";

import { buttonClass } from "@/components/ui/button";
import { type Query, withQuery } from "@/lib/web/search-params";

const FORMATS = { csv: "CSV", jsonl: "JSON Lines" };

export function ExportLinks({ what, path, query }: { what: string; path: string; query: Query }) {
  return Object.entries(FORMATS).map(([format, label]) => (
    <a
      key={format}
      download
      className={buttonClass({})}
      href={withQuery(`/api/v1${path}`, { ...query, format })}
      aria-label={`${label} of ${what}`}
    >
      <Download className="size-4" aria-hidden /> {label}
    </a>
  ));
}
