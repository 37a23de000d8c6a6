import { useT } from "#use-t";
import { Tabs } from "@/components/ui/tabs";
import { phrase } from "@/lib/platform/messages/message";

const TABS = {
  people: { label: phrase("People"), href: "/settings/people" },
  groups: { label: phrase("Groups"), href: "/settings/people?groups=true" },
  serviceAccounts: { label: phrase("Service accounts"), href: "/settings/people?serviceAccounts=true" },
};

export function PeopleTabs({ current, seesGroups }: { current: keyof typeof TABS; seesGroups: boolean }) {
  const t = useT();
  const tabs = Object.entries(TABS)
    .filter(([key]) => key !== "groups" || seesGroups)
    .map(([key, tab]) => ({ href: tab.href, label: t(tab.label), isCurrent: key === current }));
  return <Tabs label={t("People, groups and service accounts")} tabs={tabs} />;
}
