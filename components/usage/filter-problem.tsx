import { useT } from "#use-t";
import { ButtonLink } from "@/components/ui/button";
import { DATE_LABELS } from "@/components/ui/date-filters";
import { Empty } from "@/components/ui/layout";
import type { Problem } from "@/lib/platform/errors/problem";
import { type Message, phrase } from "@/lib/platform/messages/message";
import { readDateRange, type Query, withQuery } from "@/lib/surfaces/web/search-params";

interface Props {
  path: string;
  query: Query;
}

const FIELD_LABELS: Record<string, Message> = {
  ...DATE_LABELS,
  days: phrase("Period"),
  namespace: phrase("Namespace"),
  skill: phrase("Skill"),
  version: phrase("Version"),
  person: phrase("User"),
  client: phrase("Client"),
};

export function hasReversedDates(query: Query): boolean {
  const { from, to } = readDateRange(query);
  return Boolean(from && to && from > to);
}

export function ReversedDates({ path, query }: Props) {
  const t = useT();
  const swapped = withQuery(path, { ...query, from: query.to, to: query.from });
  return (
    <Empty
      title={t("The end date is before the start date")}
      action={<ButtonLink href={swapped}>{t("Swap dates")}</ButtonLink>}
    />
  );
}

export function FilterProblem({ path, query, problem }: Props & { problem: Problem }) {
  const t = useT();
  if (hasReversedDates(query)) return <ReversedDates path={path} query={query} />;
  const sentences = problem.errors?.map(({ field, message }) =>
    t("{field}: {problem}", { field: FIELD_LABELS[field] ?? field, problem: message }),
  );
  return (
    <Empty title={t("Invalid filters")} action={<ButtonLink href={path}>{t("Clear filters")}</ButtonLink>}>
      {sentences?.join(" ") ?? problem.detail}
    </Empty>
  );
}
