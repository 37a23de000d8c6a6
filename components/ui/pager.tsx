import { useT } from "#use-t";
import { sliceToPage } from "@/lib/platform/kernel/paging";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

import { ButtonLink } from "./button";

/** For a list that its operation returns whole. A cursor that isn't the list's gives the first page. */
export function pageOfList<Item>(all: Item[], cursor: string | undefined, limit: number) {
  const offset = /^\d{1,9}$/.test(cursor ?? "") && Number(cursor) < all.length ? Number(cursor) : 0;
  return sliceToPage(all, { limit, cursor: offset });
}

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
