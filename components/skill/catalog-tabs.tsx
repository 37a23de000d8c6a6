import { useT } from "#use-t";
import { Tabs } from "@/components/ui/tabs";

export function CatalogTabs({ current }: { current: "/skills" | "/collections" | "/drafts" }) {
  const t = useT();
  const tabs = [
    { label: t("Skills"), href: "/skills" },
    { label: t("Collections"), href: "/collections" },
    { label: t("Drafts"), href: "/drafts" },
  ];
  return (
    <Tabs label={t("Catalog")} tabs={tabs.map((tab) => ({ ...tab, isCurrent: tab.href === current }))} />
  );
}
