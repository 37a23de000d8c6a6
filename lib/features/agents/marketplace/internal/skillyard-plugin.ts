// The plugin that connects an agent to this server. It is the same for every reader, and holds no token.

import { hookFiles, quoteForShell } from "@/lib/features/agents/plugin/shared/plugin-files";
import { readSettings } from "@/lib/platform/settings/settings";

import { jsonFile, type PluginListing } from "./manifests";
import type { WrittenFile } from "./object-store";

export const SKILLYARD_PLUGIN: PluginListing = {
  name: "skillyard",
  title: "Skillyard",
  description:
    "Connects your agent to your team's Skillyard, keeps skills up to date, and blocks recalled ones.",
  isRequired: true,
  // No file has a default name, so that no agent reads another's.
  parts: {
    claude: { hooks: "./hooks/claude-code.json", mcpServers: "./mcp/claude-code.json" },
    codex: { hooks: "./hooks/codex.json", mcpServers: "./mcp/codex.json" },
    cursor: { mcpServers: "./mcp/cursor.json" },
  },
};

/** Paths are within the plugin's folder. Its manifests are added to these. */
export function skillyardPluginFiles(): WrittenFile[] {
  const { url } = readSettings();
  const mcp = (agent: string, fields: object) =>
    jsonFile(`mcp/${agent}.json`, { mcpServers: { skillyard: { url: `${url}/api/mcp`, ...fields } } });
  return [
    ...hookFiles(),
    mcp("claude-code", {
      type: "http",
      headersHelper: 'sh "${CLAUDE_PLUGIN_ROOT}/scripts/headers-claude-code.sh"',
    }),
    mcp("codex", { http_headers_helper: codexHeadersCommand(url) }),
    mcp("cursor", {}),
  ];
}

/** Codex doesn't tell this command where the plugin is, so it can't be a script. With no token, Codex uses OAuth. */
function codexHeadersCommand(url: string): string {
  return [
    String.raw`printf 'url=%s\n\n' ${quoteForShell(url.replace("://", "://codex@"))}`,
    'git credential-store --file "$HOME/.config/skillyard/agent-tokens" get',
    String.raw`sed -n 's/^password=\(.*\)/{"Authorization":"Bearer \1"}/p'`,
    "grep . || echo {}",
  ].join(" | ");
}
