// The agent plugins in an upload: which one each skill belongs to, and what they hold besides skills.

import { addToGroup } from "@/lib/platform/group-by";
import { isObject, type JsonObject } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { allOf, type Message, msg, type Param } from "@/lib/platform/messages/message";

import { PLUGIN_MANIFEST, readPluginFields } from "../manifest/plugin-manifest";
import { ancestorFolders, baseName, nearestFolder, resolveFrom, relativeTo } from "./paths";
import type { Plugin, SkillSource } from "./skill-source";
import type { SourceFile } from "./source-file";

const MARKETPLACE = /^(?:(.+)\/)?\.(?:(?:claude|cursor)-plugin|agents\/plugins)\/marketplace\.json$/i;
/** The parts of a plugin that agents load but the registry doesn't store. */
const OTHER_PART =
  /^(commands|agents|hooks|monitors|output-styles|rules|workflows|bin)\/|^(\.?mcp|\.lsp|\.app|hooks|settings)\.json$/;
const OTHER_FIELDS = ["commands", "agents", "hooks", "mcpServers", "lspServers", "monitors", "outputStyles"];
const MAX_LISTED = 10;

interface FoundPlugin extends Plugin {
  description: string;
  /** Null if a marketplace says that the plugin is in another repository. */
  folder: string | null;
  /** Where several plugins share a folder, the marketplace lists the skills of each. */
  skillFolders: string[];
  /** Paths, and fields of a manifest, such as `plugin.json#hooks`. */
  leftOut: string[];
}

/** Adds each skill's plugin. The plugin's last skill gets a note that lists the parts that were left out. */
export async function withPlugins(
  sources: SkillSource[],
  files: SourceFile[],
  loose: SourceFile[],
): Promise<{ sources: SkillSource[]; otherNotes: Message[] }> {
  const plugins = await findPlugins(files, new Set(loose.map(({ path }) => path)));
  const byFolder = new Map(
    plugins
      .toReversed()
      .flatMap((plugin) => (plugin.folder === null ? [] : [[plugin.folder, plugin] as const])),
  );
  const bySkillFolder = new Map<string, FoundPlugin[]>();
  for (const plugin of plugins) {
    const { folder, skillFolders } = plugin;
    for (const each of skillFolders.length > 0 || folder === null ? skillFolders : [folder])
      addToGroup(bySkillFolder, each, plugin);
  }
  const pluginsAt = (path: string) => findPluginsAt(path, bySkillFolder);
  for (const { path } of loose) {
    const folder = nearestFolder(path, byFolder);
    if (folder && OTHER_PART.test(relativeTo(folder, path)))
      byFolder.get(folder)!.leftOut.push(relativeTo(folder, path));
  }

  const unnoted = new Set(plugins);
  // The note goes on the last skill, because only the newest of a skill's version folders gets a result.
  const placed = sources.toReversed().map((source) => {
    const own = pluginsAt(source.path);
    const copies = source.copies?.filter((path) => pluginsAt(path).some((other) => !own.includes(other)));
    const memberOf = [...new Set([...own, ...(copies?.flatMap(pluginsAt) ?? [])])];
    if (memberOf.length === 0) return { ...source, copies };
    const notes = memberOf
      .filter((each) => unnoted.delete(each) && each.leftOut.length > 0)
      .map(describeLeftOut);
    const plugin = own[0] && { name: own[0].name, version: own[0].version };
    return { ...source, plugin, memberOf, copies, notes };
  });
  const others = [...unnoted].filter(({ leftOut }) => leftOut.length > 0).map(describeLeftOut);
  const empty = [...unnoted].filter(({ leftOut }) => leftOut.length === 0).map(({ name }) => name);
  const otherNotes =
    empty.length > 0
      ? [
          msg("plugins_without_skills", "These plugins have no skills in this upload: {plugins}.", {
            plugins: summarizeNames(empty),
          }),
        ]
      : [];
  return { sources: placed.toReversed(), otherNotes: [...others, ...otherNotes] };
}

/** The nearest plugin comes first. One further out counts only if an agent would load the skill for it too. */
function findPluginsAt(path: string, bySkillFolder: Map<string, FoundPlugin[]>): FoundPlugin[] {
  const folders = new Set([path, ...ancestorFolders(path).toReversed()]);
  const [nearest = [], ...outer] = [...folders]
    .map((folder) => bySkillFolder.get(folder))
    .filter((found) => found !== undefined);
  const loads = ({ folder, skillFolders }: FoundPlugin) =>
    skillFolders.length > 0 || relativeTo(folder!, path).startsWith("skills/");
  return [...nearest, ...outer.flat().filter(loads)];
}

/** The files that a client must send for the server to find the same plugins. Left-out parts are sent empty. */
export async function pluginMetadataFiles(files: SourceFile[]): Promise<SourceFile[]> {
  const folders = new Set((await findPlugins(files, new Set())).map(({ folder }) => folder));
  return files.flatMap((file) => {
    if (isPluginMetadata(file)) return [file];
    const folder = nearestFolder(file.path, folders);
    return folder && OTHER_PART.test(relativeTo(folder, file.path))
      ? [{ path: file.path, size: 0, executable: false, read: async () => new Uint8Array() }]
      : [];
  });
}

function isPluginMetadata({ path, size, link, unreadable }: SourceFile): boolean {
  return (
    (PLUGIN_MANIFEST.test(path) || MARKETPLACE.test(path)) &&
    size <= LIMITS.manifestBytes &&
    !link &&
    !unreadable
  );
}

/** A plugin's own manifest takes precedence over its entry in a marketplace. */
async function findPlugins(files: SourceFile[], loosePaths: Set<string>): Promise<FoundPlugin[]> {
  const manifests = new Map<string, FoundPlugin>();
  const entries = new Map<string, FoundPlugin[]>();
  for (const file of files.filter(isPluginMetadata).toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const fields = readPluginFields(
      new TextDecoder().decode(await file.read().catch(() => new Uint8Array())),
    );
    const manifest = PLUGIN_MANIFEST.exec(file.path);
    const folder = (manifest ?? MARKETPLACE.exec(file.path))?.[1] ?? ".";
    if (!manifest)
      for (const entry of readMarketplace(fields, folder)) addToGroup(entries, entry.name, entry);
    else if (!manifests.has(folder)) {
      const plugin = toPlugin(fields, folder, "plugin.json");
      // A manifest within a skill's folder is stored with the skill.
      manifests.set(folder, loosePaths.has(file.path) ? plugin : { ...plugin, leftOut: [] });
    }
  }
  const found = [...manifests.values()];
  // Each agent's marketplace lists the same plugins again.
  for (const [entry] of entries.values()) {
    const own = manifests.get(entry!.folder ?? "");
    if (own) {
      own.version ??= entry!.version;
      own.description ||= entry!.description;
    } else found.push(entry!);
  }
  return found;
}

function readMarketplace({ plugins, metadata }: JsonObject, top: string): FoundPlugin[] {
  const pluginRoot =
    isObject(metadata) && typeof metadata.pluginRoot === "string" ? metadata.pluginRoot : ".";
  return (Array.isArray(plugins) ? plugins : []).filter(isObject).map((entry) => {
    const { source, skills } = entry;
    const path = isObject(source) && source.source === "local" ? source.path : source;
    const folder =
      typeof path === "string"
        ? resolveFrom(top, path.startsWith(".") ? path : `${pluginRoot}/${path}`)
        : null;
    const skillFolders = [skills]
      .flat()
      .flatMap((each) => (folder && typeof each === "string" && resolveFrom(folder, each)) || []);
    return { ...toPlugin(entry, folder, "marketplace.json"), skillFolders };
  });
}

function toPlugin(fields: JsonObject, folder: string | null, file: string): FoundPlugin {
  const { name, version, description } = fields;
  return {
    name:
      (typeof name === "string" && name.slice(0, 64)) ||
      (folder && folder !== "." ? baseName(folder) : "plugin"),
    version: typeof version === "string" ? version : null,
    description: typeof description === "string" ? description : "",
    folder,
    skillFolders: [],
    leftOut: OTHER_FIELDS.filter((field) => fields[field]).map((field) => `${file}#${field}`),
  };
}

function describeLeftOut({ name, leftOut }: FoundPlugin): Message {
  return msg("plugin_parts_skipped", "Only skills are published. Skipped in the plugin {plugin}: {parts}.", {
    plugin: name,
    parts: summarizeNames(leftOut.toSorted()),
  });
}

/** A long list of files is shortened to their folders. */
function summarizeNames(names: string[]): Param {
  if (names.length <= MAX_LISTED) return allOf(names);
  const folders = [...new Set(names.map((name) => name.replace(/\/.*/, "/")))];
  return allOf(
    folders.length <= MAX_LISTED
      ? folders
      : [
          ...folders.slice(0, MAX_LISTED),
          msg("plugin_more_parts", "{count, number} more", { count: folders.length - MAX_LISTED }),
        ],
  );
}
