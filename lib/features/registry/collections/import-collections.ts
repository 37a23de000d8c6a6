import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import type { AuditFacts } from "@/lib/platform/kernel/audit";
import { namespaceName } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { type Message, msg } from "@/lib/platform/messages/message";
import { storedMessage } from "@/lib/platform/messages/stored";

import { storeCollection } from "./internal/store-collection";
import { lockCollections, type StoredCollection, unsafeFindCollection } from "./internal/stored-collection";

const importedPlugin = z.object({
  slug: z.string(),
  /** Null if the source no longer has the plugin. */
  about: z.object({ title: z.string(), description: z.string() }).nullable(),
  skills: z.array(z.string()),
  /** The folders of the skills that were refused this time, and the ids that they may have. They stay members. */
  refused: z.array(z.string()),
});
export type ImportedPlugin = z.output<typeof importedPlugin>;

export const importCollections = defineMutation({
  name: "collections.import",
  summary:
    "Keep a collection in step with each plugin of an upload. One that a person made or changed is left alone.",
  permission: "skills.publish",
  input: z.object({
    namespace: namespaceName,
    sourceId: z.string().optional(),
    plugins: z.array(importedPlugin),
  }),
  /** A note for each plugin, or null where there is nothing to say. */
  output: z.array(storedMessage.nullable()),
  target: (input) => input.namespace,
  async handle({ namespace, sourceId, plugins }, { tx, authorizeNamespace, person }) {
    await authorizeNamespace(namespace);
    await lockCollections(tx, namespace);
    const outcomes: Outcome[] = [];
    for (const plugin of plugins)
      outcomes.push(await importPlugin(tx, person, `${namespace}/${plugin.slug}`, plugin, sourceId));
    return {
      result: outcomes.map(({ note }) => note ?? null),
      audit: outcomes.flatMap(({ audit }) => audit ?? []),
    };
  },
});

interface Outcome {
  note?: Message;
  audit?: Partial<AuditFacts>;
}

async function importPlugin(
  tx: Db,
  person: Person,
  id: string,
  plugin: ImportedPlugin,
  sourceId: string | undefined,
): Promise<Outcome> {
  const before = await unsafeFindCollection(tx, id);
  const params = { collection: id };
  if (before && !before.plugin)
    return {
      note: msg(
        "collection_import_skipped",
        "The collection {collection} was not updated, because someone made or changed it in Skillyard.",
        params,
      ),
    };
  const about = plugin.about ?? before;
  if (!about) return {};

  const kept = before ? await findKeptMembers(tx, before, plugin, sourceId) : [];
  const members = [...new Set([...plugin.skills, ...kept])].map((skillId) => ({ skillId, pin: null }));
  const { title, description } = about;
  // It refuses before it writes, so the transaction can go on.
  const audit = await storeCollection(tx, person, before, {
    id,
    title,
    description,
    members,
    plugin: plugin.slug,
  }).catch(asRefusal);
  if (audit instanceof Refusal) return { note: audit.reason };
  if (!audit) return {};
  if (members.length === 0 && before?.requiredFor.length === 0) {
    await tx.collection.delete({ where: { id } });
    return { audit: { ...audit, after: { ...audit.after, isDeleted: true } } };
  }
  return {
    audit,
    note: before
      ? msg("collection_import_updated", "Updated the collection {collection}.", params)
      : msg("collection_import_created", "Created the collection {collection}.", params),
  };
}

/** A member is not gone just because it was refused this time, or because it is another source's to remove. */
async function findKeptMembers(
  db: Db,
  collection: StoredCollection,
  { refused }: ImportedPlugin,
  sourceId: string | undefined,
): Promise<string[]> {
  const skills = await db.skill.findMany({
    where: {
      memberships: { some: { collectionId: collection.id } },
      OR: [{ id: { in: refused } }, { sourcePath: { in: refused } }, { sourceId: { not: sourceId ?? null } }],
    },
    select: { id: true },
  });
  return skills.map(({ id }) => id);
}
