import type { ReactNode } from "react";

import { useT } from "#use-t";
import { dateFilters } from "@/components/ui/date-filters";
import { type Filter, Filters } from "@/components/ui/filters";
import { choicesOf } from "@/components/ui/format";
import { Page } from "@/components/ui/layout";
import { Tabs } from "@/components/ui/tabs";
import { phrase } from "@/lib/platform/messages/message";
import { readDateRange, oneOf, type Query, withQuery } from "@/lib/surfaces/web/search-params";

const TABS = {
  "/usage": phrase("Metrics"),
  "/usage/costs": phrase("Costs"),
  "/usage/gaps": phrase("Skill gaps"),
};

export function periodIn(query: Query) {
  return { days: oneOf(["7", "90"], query.days), ...readDateRange(query) };
}

interface Props {
  path: keyof typeof TABS;
  query: Query;
  lead: ReactNode;
  filters?: Filter[];
  actions?: ReactNode;
  children: ReactNode;
}

export function UsagePage({ path, query, lead, filters = [], actions, children }: Props) {
  const t = useT();
  const period = periodIn(query);
  const presets: Filter = {
    name: "days",
    label: t("Period"),
    all: period.from ? t("Custom range") : t("Last {days} days", { days: 30 }),
    choices: choicesOf(period.from ? ["7", "30", "90"] : ["7", "90"], (days) =>
      t("Last {days} days", { days }),
    ),
    clears: ["from", "to"],
  };
  return (
    <Page title={t("Usage")} lead={lead} actions={actions}>
      <Tabs
        label={t("Usage")}
        tabs={Object.entries(TABS).map(([href, label]) => ({
          label: t(label),
          href: withQuery(href, period),
          isCurrent: href === path,
        }))}
      />
      <Filters filters={[presets, ...dateFilters(t, ["days"]), ...filters]} />
      {children}
    </Page>
  );
}
