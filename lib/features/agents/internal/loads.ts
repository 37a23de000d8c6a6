// A load is a use of a skill inside an agent. Only the skill, version, user, client and time are stored.

import { slugify } from "@/lib/engine/bundle/naming/slug";
import { portableName } from "@/lib/engine/bundle/portable";
import { type CatalogEntry, currentCatalog } from "@/lib/features/registry/shared/catalog";
import { slugOf } from "@/lib/features/registry/shared/skill-id";
import type { Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { issue } from "@/lib/platform/errors/zod-errors";
import { addToGroup, groupBy } from "@/lib/platform/group-by";
import { newSecret } from "@/lib/platform/ids";
import type { Person } from "@/lib/platform/kernel/actor";
import { text } from "@/lib/platform/kernel/inputs";
import { msg } from "@/lib/platform/messages/message";

import { alertOwners } from "./alert-owners";

const MAX_CLOCK_SKEW_MS = 600_000;
const YEAR_MS = 366 * 86_400_000;

export interface NewLoad {
  /** The agent's name for the skill. */
  name: string;
  skillId: string | null;
  versionId?: string;
  client: string;
  /** The reporter's id for the event, so that a repeated report counts once. */
  eventId?: string;
  at?: Date;
  isReported?: false;
  /** The plugin's hook and a pasted one may both report a load. They agree on its name, but not always on the skill. */
  isFromHook?: true;
}

const WORD = "[\\p{L}\\p{N}][\\p{L}\\p{N}_-]{0,99}";

/** Claude Code names a skill of a nested folder `apps/web:deploy`. The folder is a path, and is dropped. */
const NESTING_FOLDER = new RegExp(`^(?!${WORD}:)[^\\s:]+:`, "u");

/** Text of any other shape could be a path or a prompt, and must not be stored. */
export const reportedSkillName = text(300)
  .toLowerCase()
  .overwrite((name) => name.replace(NESTING_FOLDER, ""))
  .regex(
    new RegExp(`^(${WORD}[:/])?${WORD}( ${WORD}){0,4}(@[\\w.+-]+)?$`, "u"),
    issue(msg("field_not_skill_name", "Must be a skill's ID or name, not a path or sentence.")),
  );

export function isReportableTime(at: Date): boolean {
  return at.getTime() < Date.now() + MAX_CLOCK_SKEW_MS && at.getTime() > Date.now() - YEAR_MS;
}

/** Returns how many loads were new. */
export async function recordLoads(tx: Db, person: Person, loads: NewLoad[]): Promise<number> {
  const userId = person.id;
  const rows = loads.map(({ eventId = newSecret(), isFromHook, ...load }) => ({
    ...load,
    key: sha256(JSON.stringify([userId, eventId, isFromHook ? load.name : (load.skillId ?? load.name)])),
  }));
  // Sorted, so that the same batch sent twice at once can't deadlock. In SQL, since Prisma compiles every createMany anew.
  const count = await tx.$executeRaw`
    INSERT INTO loads (key, user_id, name, is_reported, skill_id, version_id, client, at)
    SELECT key, ${userId}, name, "isReported" IS NOT FALSE, "skillId", "versionId", client, coalesce(at, now())
    FROM json_to_recordset(${JSON.stringify(rows)}::json)
      AS loads (key text, name text, "isReported" boolean, "skillId" text, "versionId" text, client text, at timestamptz)
    ORDER BY key ON CONFLICT DO NOTHING`;
  // The server itself never serves a recalled version.
  const reported = loads.filter(({ isReported }) => isReported !== false);
  if (count > 0) await alertOwners(tx, person, reported);
  return count;
}

/** Returns a function that finds the skills a name may mean: an id, a folder name, or a plugin's `prefix:name`. */
export async function loadSkillFinder(): Promise<(name: string) => CatalogEntry[]> {
  const { entries } = await currentCatalog();
  const byName = indexByName(entries);
  return (name) => {
    const named = entries.get(name.split("@")[0]!);
    if (named) return [named];
    const [, plugin, namespace, bareName = ""] = /^(?:([^:]+):|([^/]+)\/)?([^@]*)/.exec(name.toLowerCase())!;
    const find = (key: string, matches: (entry: CatalogEntry) => boolean) =>
      byName.get(key)?.filter((entry) => (!namespace || entry.namespace === namespace) && matches(entry)) ??
      [];
    const hasName = (entry: CatalogEntry) => entry.name.toLowerCase() === bareName;
    const choices = [
      // If several plugins have a skill of this name, its slug starts with the plugin's name.
      plugin ? find(portableName(`/${slugify(`${plugin} ${bareName}`)}`), hasName) : [],
      // Many Chinese names share one pinyin.
      find(
        portableName(`/${slugify(bareName)}`),
        (entry) => !/\p{Script=Han}/u.test(bareName) || hasName(entry),
      ),
      // The slug may also have come from a folder name or an older pinyin dictionary.
      find(nameKey(bareName), hasName),
    ];
    return choices.find((entries) => entries.length > 0) ?? [];
  };
}

export const visibleTo = (person: Person, skills: CatalogEntry[]) =>
  skills.filter(({ namespace }) => person.rolesByNamespace.has(namespace));

/** The prefix keeps names apart from the slugs in the same index. */
const nameKey = (name: string) => `name:${name}`;

const indexes = new WeakMap<object, Map<string, CatalogEntry[]>>();

/** Cached by `entries`, because the catalog makes a new map whenever a skill changes. */
function indexByName(entries: Map<string, CatalogEntry>): Map<string, CatalogEntry[]> {
  if (!indexes.has(entries)) {
    const index = groupBy(entries.values(), ({ id }) => portableName(id));
    for (const entry of entries.values())
      if (entry.name !== slugOf(entry.id)) addToGroup(index, nameKey(entry.name.toLowerCase()), entry);
    indexes.set(entries, index);
  }
  return indexes.get(entries)!;
}

/** Matches names to skills that the user can see. An ambiguous name means the installed skill, or the only live one. */
export async function matchLoads(
  db: Db,
  person: Person,
  loads: Omit<NewLoad, "skillId">[],
): Promise<NewLoad[]> {
  const find = await loadSkillFinder();
  const found = loads.map(({ name }) => visibleTo(person, find(name)));
  const ambiguousIds = found.flatMap((skills) => (skills.length > 1 ? skills.map(({ id }) => id) : []));
  const installs =
    ambiguousIds.length > 0
      ? await db.install.findMany({
          where: { userId: person.id, skillId: { in: [...new Set(ambiguousIds)] } },
          orderBy: { at: "desc" },
        })
      : [];
  const matched = loads.map((load, at) => {
    const skills = found[at]!;
    const installed = installs.find(({ skillId }) => skills.some(({ id }) => id === skillId));
    const offered = skills.length > 1 ? skills.filter(isInUse) : skills;
    return { ...load, skillId: installed?.skillId ?? (offered.length === 1 ? offered[0]!.id : null) };
  });
  return withVersions(db, matched);
}

function isInUse({ listing }: CatalogEntry): boolean {
  return listing.status === "live" && !listing.deprecated && !listing.archived;
}

/** A report can say which version was used, as in `notes@1.2.0`. */
async function withVersions(db: Db, loads: NewLoad[]): Promise<NewLoad[]> {
  const numberOf = ({ name }: NewLoad) => name.split("@")[1]?.replace(/^v/, "");
  const named = loads.flatMap((load) => {
    const [skillId, number] = [load.skillId, numberOf(load)];
    return skillId && number ? { skillId, number } : [];
  });
  if (named.length === 0) return loads;
  const versions = await db.version.findMany({
    where: { OR: named },
    select: { id: true, skillId: true, number: true },
  });
  const ids = new Map(versions.map(({ id, skillId, number }) => [`${skillId}@${number}`, id]));
  return loads.map((load) => ({ ...load, versionId: ids.get(`${load.skillId}@${numberOf(load)}`) }));
}
