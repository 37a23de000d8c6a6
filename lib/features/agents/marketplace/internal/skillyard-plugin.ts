// The plugin that connects an agent to this server. It is the same for every reader, and holds no token.

import { readSettings } from "@/lib/platform/settings/settings";

import { jsonFile, type PluginListing } from "./manifests";
import type { WrittenFile } from "./object-store";

export const SKILLYARD_PLUGIN: PluginListing = {
  name: "skillyard",
  title: "Skillyard",
  description: "Connects your agent to your team's Skillyard.",
  isRequired: true,
};

/** Paths are within the plugin's folder. Its manifests are added to these. */
export function skillyardPluginFiles(): WrittenFile[] {
  const skillyard = { type: "http", url: `${readSettings().url}/api/mcp` };
  return [jsonFile(".mcp.json", { mcpServers: { skillyard } })];
}
