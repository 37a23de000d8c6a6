import { chunk } from "es-toolkit";

import { slugify } from "@/lib/engine/bundle/naming/slug";
import { slugWithPlugin } from "@/lib/engine/bundle/naming/slug-collisions";
import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import { database } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import type { Message } from "@/lib/platform/messages/message";
import { toStorableText } from "@/lib/platform/text/text";

import { slugOf } from "../../shared/skill-id";
import { importCollections, type ImportedPlugin } from "../import-collections";
import { MAX_COLLECTION_DESCRIPTION, MAX_COLLECTION_SLUG } from "./collection-id";

const PLUGINS_PER_TRANSACTION = 50;

/** What became of one skill in an upload. */
export interface PublishedSource {
  source: SkillSource;
  /** Null if it couldn't be read. */
  slug: string | null;
  isRefused: boolean;
}

interface Destination {
  actor: Actor;
  namespace: string;
  sourceId?: string;
}

/** Makes or updates a collection for each plugin in an upload. Returns notes, each on the last skill of its plugin. */
export async function importPlugins(
  published: PublishedSource[],
  { actor, namespace, sourceId }: Destination,
): Promise<{ source: SkillSource; note: Message }[]> {
  const found = groupByPlugin(published, namespace);
  // A plugin none of whose skills was accepted changes nothing, not even a description.
  const plugins = [...found.values()].filter(({ skills }) => skills.length > 0);
  const gone = sourceId
    ? (await listSyncedPlugins(sourceId, namespace)).filter(({ slug }) => !found.has(slug))
    : [];

  const notes = [];
  for (const batch of chunk<ImportedPlugin>([...plugins, ...gone], PLUGINS_PER_TRANSACTION)) {
    const results = await execute(importCollections, actor, { namespace, sourceId, plugins: batch });
    for (const [at, note] of results.entries()) {
      const source = found.get(batch[at]!.slug)?.last ?? published.at(-1)!.source;
      if (note) notes.push({ source, note });
    }
  }
  return notes;
}

function groupByPlugin(published: PublishedSource[], namespace: string) {
  const plugins = new Map<string, ImportedPlugin & { last: SkillSource }>();
  for (const { source, slug: skillSlug, isRefused } of published) {
    for (const { name, description } of source.memberOf ?? []) {
      const slug = slugify(slugify(name).slice(0, MAX_COLLECTION_SLUG)) || "plugin";
      const about = {
        title: toStorableText(name).trim() || slug,
        description: toStorableText(description.slice(0, MAX_COLLECTION_DESCRIPTION)).trim(),
      };
      const plugin = plugins.get(slug) ?? { slug, about, skills: [], refused: [], last: source };
      plugins.set(slug, Object.assign(plugin, { last: source }));
      const own = skillSlug ?? slugify(source.folderName);
      const ids = [own, slugWithPlugin({ slug: own, plugin: { slug } })].map(
        (each) => `${namespace}/${each}`,
      );
      if (isRefused) plugin.refused.push(toStorableText(source.path), ...ids);
      else plugin.skills.push(ids[0]!);
    }
  }
  return plugins;
}

/** The imported collections that hold a source's skills, each as it is once the source no longer has the plugin. */
async function listSyncedPlugins(sourceId: string, namespace: string): Promise<ImportedPlugin[]> {
  const collections = await database().collection.findMany({
    where: { namespace, plugin: { not: null }, members: { some: { skill: { sourceId } } } },
    select: { id: true },
  });
  return collections.map(({ id }) => ({ slug: slugOf(id), about: null, skills: [], refused: [] }));
}
