// What Claude Code, Codex and Cursor read to find the marketplace's plugins.

import { MARKETPLACE_NAME } from "../shared/plugin-name";
import type { WrittenFile } from "./object-store";

export interface PluginListing {
  /** Also its folder under `plugins/`. */
  name: string;
  title: string;
  description: string;
  isRequired: boolean;
  /** Fields for each agent's manifest, which name the plugin's hooks and MCP servers. */
  parts?: Record<"claude" | "codex" | "cursor", object>;
}

export function jsonFile(path: string, value: unknown): WrittenFile {
  return { path, content: `${JSON.stringify(value, null, 2)}\n` };
}

/** These name no versions, so that a release doesn't change them. */
export function marketplaceManifests(plugins: PluginListing[]): WrittenFile[] {
  const heading = { name: MARKETPLACE_NAME, owner: { name: "Skillyard" } };
  const metadata = { description: "Your team's approved skills." };
  const entries = plugins.map(({ name, description }) => ({
    name,
    description,
    source: `./plugins/${name}`,
  }));
  return [
    jsonFile(".claude-plugin/marketplace.json", {
      ...heading,
      metadata,
      forceRemoveDeletedPlugins: true,
      plugins: entries,
    }),
    jsonFile(".cursor-plugin/marketplace.json", { ...heading, metadata, plugins: entries }),
    jsonFile(".agents/plugins/marketplace.json", {
      name: MARKETPLACE_NAME,
      interface: { displayName: "Skillyard" },
      // The Skillyard plugin's hooks find the required collections by this policy, in Claude Code too.
      plugins: plugins.map(({ name, isRequired }) => ({
        name,
        source: { source: "local", path: `./plugins/${name}` },
        policy: { installation: isRequired ? "INSTALLED_BY_DEFAULT" : "AVAILABLE", authentication: "ON_USE" },
        category: "Productivity",
      })),
    }),
  ];
}

/** `fingerprint` is hexadecimal, and changes exactly when the plugin's other files do. */
export function pluginManifests(
  { name, title, description, parts }: PluginListing,
  fingerprint: string,
): WrittenFile[] {
  // The letter keeps it a valid version even if the digits start with a zero.
  const common = { name, version: `1.0.0-g${fingerprint.slice(0, 12)}`, description };
  return [
    jsonFile(".claude-plugin/plugin.json", { ...common, author: { name: "Skillyard" }, ...parts?.claude }),
    jsonFile(".codex-plugin/plugin.json", { ...common, interface: { displayName: title }, ...parts?.codex }),
    jsonFile(".cursor-plugin/plugin.json", { ...common, displayName: title, ...parts?.cursor }),
  ];
}
