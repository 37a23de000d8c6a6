// Each process's in-memory index of the catalog. It reads changes from Postgres before every use, so it is never stale.

import { chunk } from "es-toolkit";
import { LRUCache } from "lru-cache";

import { type GoldenCase, storedGoldenCases } from "@/lib/engine/bundle/golden-cases";
import { kindOf } from "@/lib/engine/bundle/manifest/kind";
import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import type { Risk } from "@/lib/engine/bundle/manifest/risk";
import type { IndexScope } from "@/lib/engine/matching/scope";
import { INDEXED_LENGTH, SkillIndex, type SkillText } from "@/lib/engine/matching/skill-index";
import { database, databasePool, Prisma, queryPlain } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { readStored } from "@/lib/platform/json/stored-json";
import { logFault } from "@/lib/platform/log";
import { createYielder } from "@/lib/platform/yielder";

import { readIndexFile, writeIndexFile } from "../internal/index-file";
import { type Requirements, requirementsOf } from "./requirements";
import { slugOf } from "./skill-id";
import { type CatalogItem, lifecycleOf } from "./skill-view";
import { manifestOf, statusOf, type StoredSkill, type StoredVersion } from "./versions";

const BATCH_SIZE = 200;
const NO_SLOT = -1;
const IDLE_MS = 60_000;
/** The index never deletes entries. It is rebuilt once outdated entries outnumber current ones by this many. */
const MAX_OUTDATED = 2000;
/** The index is stored once this many entries are new, and no more have come for this long. */
const SAVE_AFTER = { entries: 300, ms: 3000 };

/** Transactions don't commit in id order, so the next check starts from the oldest transaction that is still open. */
const changesSince = (mark: string) => Prisma.sql`
  SELECT pg_snapshot_xmin(pg_current_snapshot())::text AS mark,
    (SELECT json_agg(json_build_array(id, changed_in::text)) FROM skills WHERE changed_in >= ${mark}::bigint) AS changed`;

type Changes = { mark: string; changed: [id: string, stamp: string][] | null };

/** A skill as its current version and its kept requests describe it. */
export interface CatalogEntry extends Omit<SkillText, "instructions" | "confirmed"> {
  id: string;
  namespace: string;
  ownerId: string | null;
  ownerGroup: string | null;
  /** The skill's files come from a source, and can be edited only there. */
  isSynced: boolean;
  versionId: string;
  version: string;
  risk: Risk;
  dependsOn: string[];
  cases: GoldenCase[];
  confirmedRoutes: string[];
  wordedAt: Date;
  whenToUse: string | null;
  replacementId: string | null;
  /** Whether routing can choose the skill: it is live, and not deprecated, archived or user-only. */
  isOffered: boolean;
  /** False for a skill that only gives instructions. */
  runnable: boolean;
  /** What `skills.list` returns for the skill, if no requirement is missing. */
  listing: Omit<CatalogItem, "unavailable"> & { unavailable: null };
  manifest: Requirements;
  slot: number;
  /** The id of the transaction that last changed the skill, and a digest of the indexed text. */
  stamp: string;
  indexed: string;
}

/** A snapshot of some of the skills. Skills outside the view do not affect its scores. */
export interface CatalogView {
  index: SkillIndex;
  scope: IndexScope;
  entries: Map<number, CatalogEntry>;
}

type CatalogRow = Omit<
  CatalogEntry,
  "slug" | "examples" | "cases" | "slot" | "indexed" | "runnable" | "listing" | "manifest"
> &
  Pick<StoredVersion, "state" | "held"> &
  Pick<StoredSkill, "isLive" | "archivedAt" | "goneUpstream"> & {
    owner: string | null;
    userOnly: boolean;
    updatedAt: Date;
    manifest: string;
    triggers: string[];
    goldenCases: string;
    kept: { text: string; kind: string }[];
  };

export class Catalog {
  index = new SkillIndex();
  entries = new Map<string, CatalogEntry>();
  usedAt = Date.now();
  readonly #views = new LRUCache<string, CatalogView>({ max: 20 });
  /** Every transaction before this one has been seen. */
  #mark = "0";
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;
  #unsaved = 0;
  #saving: NodeJS.Timeout | undefined;

  /** The skills that can be routed to in these namespaces or, given null, in all. */
  offered(namespaces: string[] | null): CatalogView {
    return this.#view("offered", namespaces, (entry) => entry.isOffered);
  }

  /** Every live skill, also those that routing doesn't offer. */
  live(): CatalogView {
    return this.#view("live", null, ({ listing }) => listing.status === "live" && !listing.archived);
  }

  /** The archived skills in these namespaces, or all the others. */
  listed(namespaces: string[], archived: boolean): CatalogView {
    return this.#view(
      archived ? "archived" : "listed",
      namespaces,
      ({ listing }) => listing.archived === archived,
    );
  }

  /** Concurrent callers share one load, but never a load that started before their call. */
  catchUp(): Promise<void> {
    this.usedAt = Date.now();
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      return this.#load();
    });
    this.#running = this.#next.catch(() => {});
    return this.#next;
  }

  #view(kind: string, namespaces: string[] | null, includes: (entry: CatalogEntry) => boolean): CatalogView {
    const key = JSON.stringify([kind, namespaces]);
    const known = this.#views.get(key);
    if (known) return known;
    const wanted = namespaces && new Set(namespaces);
    const entries = [...this.entries.values()].filter(
      (entry) => includes(entry) && (wanted?.has(entry.namespace) ?? true),
    );
    const view = {
      index: this.index,
      scope: this.index.scopeOf(entries.map(({ slot }) => slot)),
      entries: new Map(entries.map((entry) => [entry.slot, entry])),
    };
    this.#views.set(key, view);
    return view;
  }

  async #load(): Promise<void> {
    const isRebuild = this.index.size > 2 * this.entries.size + MAX_OUTDATED;
    const [{ mark, changed }] = await queryPlain<[Changes]>(
      database(),
      changesSince(isRebuild ? "0" : this.#mark),
    );
    const ids = (changed ?? [])
      .filter(([id, stamp]) => isRebuild || this.entries.get(id)?.stamp !== stamp)
      .map(([id]) => id);
    if (isRebuild || ids.length > 0) await this.#read(ids, isRebuild);
    this.#mark = mark;
  }

  async #read(ids: string[], isRebuild: boolean): Promise<void> {
    const stored = this.index.size === 0 ? await readIndexFile() : null;
    const index = stored?.index ?? (isRebuild ? new SkillIndex() : this.index);
    const entries = new Map(isRebuild ? [] : this.entries);
    const yieldIfDue = createYielder();
    for (const batch of chunk(ids, BATCH_SIZE)) {
      for (const row of await queryPlain<CatalogRow[]>(database(), rowsOf(batch))) {
        const [entry, before] = [toEntry(row), entries.get(row.id)];
        entry.slot =
          (before?.indexed === entry.indexed ? before.slot : stored?.slots.get(entry.indexed)) ?? NO_SLOT;
        entries.set(row.id, entry);
      }
      const unindexed = batch.flatMap((id) => entries.get(id) ?? []).filter(({ slot }) => slot === NO_SLOT);
      for (const text of unindexed.length > 0 ? await withInstructions(unindexed) : []) {
        entries.get(text.id)!.slot = index.add(text);
        await yieldIfDue();
      }
      this.#unsaved += unindexed.length;
    }
    Object.assign(this, { index, entries });
    this.#views.clear();
    clearTimeout(this.#saving);
    if (this.#unsaved >= SAVE_AFTER.entries)
      this.#saving = setTimeout(() => void this.save().catch(logFault), SAVE_AFTER.ms).unref();
  }

  save(): Promise<void> {
    this.#unsaved = 0;
    return writeIndexFile(this.index, [...this.entries.values()]);
  }
}

const rowsOf = (ids: string[]) => Prisma.sql`
    SELECT s.id, s.namespace, s.owner_id AS "ownerId", s.owner_group AS "ownerGroup", s.tags, s.worded_at AS "wordedAt", s.changed_in::text AS stamp,
      s.source_id IS NOT NULL AS "isSynced", s.confirmed_routes AS "confirmedRoutes",
      s.is_live AND s.archived_at IS NULL AND s.replacement_id IS NULL AND v.user_only IS NOT TRUE AS "isOffered",
      v.user_only IS TRUE AS "userOnly", v.when_to_use AS "whenToUse",
      CASE WHEN s.treat_as_high_risk THEN 'high' ELSE v.risk::text END AS risk,
      s.is_live AS "isLive", s.replacement_id AS "replacementId", s.archived_at AS "archivedAt", s.gone_upstream AS "goneUpstream",
      coalesce(v.released_at, v.published_at) AS "updatedAt",
      v.state, v.held, coalesce(s.owner_group, (SELECT name FROM users WHERE id = s.owner_id)) AS owner,
      v.id AS "versionId", v.number AS version, v.name, v.description, v.triggers, v.manifest, v.depends_on AS "dependsOn",
      v.golden_cases AS "goldenCases",
      (SELECT coalesce(json_agg(k ORDER BY k.id), '[]') FROM kept_requests k WHERE k.skill_id = s.id) AS kept
    FROM skills s JOIN versions v ON v.id = s.current_version_id WHERE s.id = ANY(${ids})`;

/** Entries don't keep their instructions, which would be most of the catalog's memory, or their confirmed requests. */
export async function withInstructions(entries: CatalogEntry[]): Promise<(CatalogEntry & SkillText)[]> {
  const rows = await database().$queryRaw<{ id: string; instructions: string }[]>`
    SELECT id, left(instructions, ${INDEXED_LENGTH}) AS instructions FROM versions
    WHERE id = ANY(${entries.map(({ versionId }) => versionId)})`;
  const byVersion = new Map(rows.map(({ id, instructions }) => [id, instructions]));
  const routes = await database().$queryRaw<{ id: string; request: string }[]>`
    SELECT id, request FROM routes WHERE id = ANY(${entries.flatMap(({ confirmedRoutes }) => confirmedRoutes)})`;
  const byRoute = new Map(routes.map(({ id, request }) => [id, request]));
  return entries.map((entry) => ({
    ...entry,
    instructions: byVersion.get(entry.versionId)!,
    confirmed: entry.confirmedRoutes.flatMap((id) => byRoute.get(id) ?? []),
  }));
}

function toEntry({ manifest, triggers, goldenCases, kept, ...row }: CatalogRow): CatalogEntry {
  const keptCases = kept
    .filter(({ kind }) => kind !== "example")
    .map(({ text, kind }) => ({ query: text, shouldTrigger: kind === "should" }));
  const cases = new Map(
    [...readStored(storedGoldenCases, goldenCases), ...keptCases].map((each) => [each.query, each]),
  );
  // A golden case is never indexed as an example, because it would then always pass.
  const examples = [...triggers, ...kept.map(({ text }) => text)].filter((text) => !cases.has(text));
  const indexed = digestOf([row.versionId, row.whenToUse, row.tags, examples, ...row.confirmedRoutes]);
  const { id, namespace, name, description, tags, version, versionId, risk, owner } = row;
  const status = statusOf({ ...row, id: versionId }, { ...row, currentVersionId: versionId });
  const requirements = requirementsOf(manifestOf({ manifest }));
  // Written field by field: spreading the row would give each entry its own V8 shape, which makes reads slow.
  return {
    id,
    namespace,
    name,
    description,
    tags,
    version,
    versionId,
    risk,
    ownerId: row.ownerId,
    ownerGroup: row.ownerGroup,
    isSynced: row.isSynced,
    dependsOn: row.dependsOn,
    confirmedRoutes: row.confirmedRoutes,
    wordedAt: row.wordedAt,
    whenToUse: row.whenToUse,
    replacementId: row.replacementId,
    isOffered: row.isOffered,
    stamp: row.stamp,
    listing: {
      id,
      namespace,
      name,
      description,
      tags,
      version,
      status,
      risk,
      owner,
      unavailable: null,
      kind: kindOf(requirements),
      userOnly: row.userOnly,
      updatedAt: row.updatedAt,
      ...lifecycleOf(row),
    },
    slug: slugOf(id),
    manifest: requirements,
    examples,
    cases: [...cases.values()],
    indexed,
    slot: NO_SLOT,
    runnable: isRunnable(requirements),
  };
}

// Kept on globalThis because Next.js loads this module once for each of its bundles.
const shared = globalThis as { skillyardCatalogs?: WeakMap<object, Catalog> };

export async function currentCatalog(): Promise<Catalog> {
  const catalogs = (shared.skillyardCatalogs ??= new WeakMap());
  const catalog = catalogs.get(databasePool()) ?? new Catalog();
  catalogs.set(databasePool(), catalog);
  await catalog.catchUp();
  return catalog;
}

/** For a worker, which needs the catalog only when it has changed, and for which nobody waits. */
export function releaseIdleCatalog(): void {
  const catalog = shared.skillyardCatalogs?.get(databasePool());
  if (catalog && Date.now() - catalog.usedAt > IDLE_MS) shared.skillyardCatalogs!.delete(databasePool());
}
