import type { ReactNode } from "react";

import { useT } from "#use-t";
import { Page } from "@/components/ui/layout";
import { Tabs } from "@/components/ui/tabs";
import { phrase, verbatim } from "@/lib/platform/messages/message";

export const TABS = {
  "claude-code": verbatim("Claude Code"),
  codex: verbatim("Codex"),
  cursor: verbatim("Cursor"),
  mcp: phrase("Other MCP"),
  cli: phrase("Command line"),
  openai: phrase("Function calling"),
  team: phrase("Whole team"),
  // oxlint-disable-next-line skillyard/no-inline-text -- A command.
  share: verbatim("npx skills"),
  api: phrase("HTTP API"),
};

export function ConnectPage({ current, children }: { current: keyof typeof TABS; children: ReactNode }) {
  const t = useT();
  const tabs = Object.entries(TABS).map(([name, label]) => ({
    label: t(label),
    href: name === "api" ? "/connect/api" : `/connect?client=${name}`,
    isCurrent: name === current,
  }));
  return (
    <Page
      title={t("Connect")}
      lead={t("Give your agents access to the catalog, and track which skills they use.")}
    >
      <Tabs label={t("Clients")} tabs={tabs} />
      {children}
    </Page>
  );
}
