import { useT } from "#use-t";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

import { ButtonLink } from "./button";

export function Pager({
  path,
  query,
  nextCursor,
  name = "cursor",
  label,
}: {
  path: string;
  query: Query;
  nextCursor: string | null;
  /** For a page with several lists: this list's cursor parameter, and its accessible name. */
  name?: string;
  label?: string;
}) {
  const t = useT();
  if (!query[name] && !nextCursor) return null;
  return (
    <nav aria-label={label ?? t("Pages")} className="flex justify-end gap-2 print:hidden">
      {query[name] && (
        <ButtonLink href={withQuery(path, { ...query, [name]: undefined })}>{t("First page")}</ButtonLink>
      )}
      {nextCursor && (
        <ButtonLink href={withQuery(path, { ...query, [name]: nextCursor })}>{t("Next page")}</ButtonLink>
      )}
    </nav>
  );
}
