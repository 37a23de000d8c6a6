import type { ReactNode } from "react";

import { useT } from "#use-t";
import { Page } from "@/components/ui/layout";
import { Tabs } from "@/components/ui/tabs";
import { phrase } from "@/lib/platform/messages/message";

const TABS = {
  "/routing": phrase("Playground"),
  "/routing/requests": phrase("Requests"),
  "/routing/golden": phrase("Golden cases"),
};

export function RoutingPage({
  current,
  lead,
  children,
}: {
  current: keyof typeof TABS;
  lead: string;
  children: ReactNode;
}) {
  const t = useT();
  return (
    <Page title={t("Routing")}>
      <Tabs
        label={t("Routing")}
        tabs={Object.entries(TABS).map(([href, label]) => ({
          href,
          label: t(label),
          isCurrent: href === current,
        }))}
      />
      <p className="max-w-3xl text-muted">{lead}</p>
      {children}
    </Page>
  );
}
