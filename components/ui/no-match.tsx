import { useT } from "#use-t";

import { ButtonLink } from "./button";
import { Empty } from "./layout";

/** The empty state of a list when nothing matches its filters. */
export function NoMatch({ title, path, children }: { title: string; path: string; children?: string }) {
  const t = useT();
  return (
    <Empty title={title} action={<ButtonLink href={path}>{t("Clear filters")}</ButtonLink>}>
      {children}
    </Empty>
  );
}
