import { ButtonLink } from "./button";
import { Empty } from "./layout";

/** The empty state of a list when nothing matches its filters. */
export function NoMatch({
  what,
  title,
  path,
  children,
}: {
  /** TRANSITIONAL */ what?: string;
  title?: string;
  path: string;
  children?: string;
}) {
  return (
    <Empty
      title={title ?? `No ${what} matches`}
      action={<ButtonLink href={path}>Clear the filters</ButtonLink>}
    >
      {children}
    </Empty>
  );
}
