import { useT } from "#use-t";
import { Tabs } from "@/components/ui/tabs";
import { msg, phrase } from "@/lib/platform/messages/message";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

const TABS = {
  "/approvals": msg("approvals_pending_tab", "Pending"),
  "/approvals/history": phrase("History"),
};

export function InboxTabs({ path, filters }: { path: keyof typeof TABS; filters: Query }) {
  const t = useT();
  const tabs = Object.entries(TABS).map(([href, label]) => ({
    label: t(label),
    href: withQuery(href, filters),
    isCurrent: href === path,
  }));
  return <Tabs label={t("Approvals")} tabs={tabs} />;
}
