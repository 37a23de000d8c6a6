import { clsx } from "clsx";

import { getT } from "@/components/language/get-t";
import { List, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { Time } from "@/components/ui/time";
import { listTryouts } from "@/lib/features/tryouts/list-tryouts";
import type { SubjectReference } from "@/lib/features/tryouts/shared/subject";
import { loadIfVisible } from "@/lib/surfaces/web/load";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

export async function TryoutList({
  owner,
  path,
  query,
}: {
  owner: SubjectReference;
  path: string;
  query: Query;
}) {
  const t = await getT();
  const cursor = /^\d{1,9}$/.test(query.tries ?? "") ? query.tries : undefined;
  const page = await loadIfVisible(listTryouts, { ...owner, limit: 10, cursor });
  if (!page || (page.items.length === 0 && !cursor)) return null;
  return (
    <Section title={t("Your tries")}>
      <List>
        {page.items.map(({ id, title, version, createdAt }) => (
          <li key={id}>
            <Link
              href={withQuery(path, { ...query, try: id })}
              aria-current={id === query.try ? "page" : undefined}
              className={clsx(
                "block px-3 py-2 -outline-offset-2 hover:bg-hover",
                id === query.try && "bg-hover",
              )}
            >
              <span className="block truncate">{title}</span>
              <span className="flex gap-2 text-xs text-muted">
                {version && <span className="font-mono">{version}</span>}
                <Time at={createdAt} />
              </span>
            </Link>
          </li>
        ))}
      </List>
      <Pager path={path} query={query} nextCursor={page.nextCursor} name="tries" label={t("Your tries")} />
    </Section>
  );
}
