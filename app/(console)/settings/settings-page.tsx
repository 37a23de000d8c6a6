import type { ReactNode } from "react";

import { getT } from "@/components/language/get-t";
import { innerPagesFor } from "@/components/shell/inner-pages";
import { Page } from "@/components/ui/layout";
import { Tabs } from "@/components/ui/tabs";
import { currentPerson } from "@/lib/surfaces/web/load";

interface Props {
  /** The last segment of the page's path. */
  current: string;
  lead: string;
  action?: ReactNode;
  children: ReactNode;
}

export async function SettingsPage({ current, lead, action, children }: Props) {
  const t = await getT();
  const tabs = innerPagesFor(await currentPerson())
    .filter(({ under }) => under === "/settings")
    .map(({ label, href }) => ({ label, href, isCurrent: href === `/settings/${current}` }));
  return (
    <Page title={t("Settings")}>
      <Tabs label={t("Settings")} tabs={tabs} />
      <div className="flex flex-wrap items-center justify-between gap-3">
        <p className="max-w-2xl text-muted">{lead}</p>
        {action}
      </div>
      {children}
    </Page>
  );
}
