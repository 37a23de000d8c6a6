import type { ReactNode } from "react";

import { Page } from "@/components/ui/layout";
import { Tabs } from "@/components/ui/tabs";

export const TABS = {
  "claude-code": "Claude Code",
  codex: "Codex",
  cursor: "Cursor",
  mcp: "Other MCP",
  cli: "Command line",
  openai: "Function calling",
  team: "Whole team",
  share: "npx skills",
  api: "HTTP API",
};

export function ConnectPage({ current, children }: { current: keyof typeof TABS; children: ReactNode }) {
  const tabs = Object.entries(TABS).map(([name, label]) => ({
    label,
    href: name === "api" ? "/connect/api" : `/connect?client=${name}`,
    isCurrent: name === current,
  }));
  return (
    <Page
      title="Connect"
      lead="Let the agents that you already use draw on the catalog, and count what they use."
    >
      <Tabs label="Clients" tabs={tabs} />
      {children}
    </Page>
  );
}
