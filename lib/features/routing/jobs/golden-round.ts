import { isDeepStrictEqual } from "node:util";

import { union, uniq } from "es-toolkit";
import { z } from "zod";

import { findTopSkill, passesGoldenCase } from "@/lib/engine/matching/golden";
import { stepsOf } from "@/lib/engine/matching/parts";
import type { SkillIndex } from "@/lib/engine/matching/skill-index";
import { isBudgetSpent } from "@/lib/engine/model/budget-spent";
import { ModelError } from "@/lib/engine/model/model";
import { unsafeReadBudgets } from "@/lib/features/insights/costs/shared/budget";
import { type Catalog, currentCatalog, withInstructions } from "@/lib/features/registry/shared/catalog";
import { database, databaseNow, type Db } from "@/lib/platform/database/database";
import { readInstanceValue, saveInstanceValue } from "@/lib/platform/database/instance-values";
import { digestOf } from "@/lib/platform/digest";
import { addToGroup, groupBy } from "@/lib/platform/group-by";
import { defineJob } from "@/lib/platform/jobs/job";
import { readStored } from "@/lib/platform/json/stored-json";
import { phrase } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";
import { readSettings } from "@/lib/platform/settings/settings";
import { createYielder } from "@/lib/platform/yielder";

import { casesIn, evaluateDrafts } from "../internal/drafts";
import { embedNewSkills } from "../internal/embeddings";
import {
  type GoldenCaseResult,
  type GoldenOutcome,
  type Regression,
  regressionKey,
  ROUND_FAILURE,
  unsafeReadOutcomes,
} from "../internal/golden-outcome";
import { rethrowModelFailure } from "../internal/model-failure";
import { notifyOfRegressions } from "../internal/notify-of-regressions";
import { decideRoute } from "../internal/router";
import { currentEmbedder } from "../shared/embedder";
import { Ranker } from "../shared/ranker";

const LAST_ROUND = "golden round";
const storedRound = z.object({ fingerprint: z.string(), at: z.string() }).nullable();

let previousFingerprint: string | null = null;

export const runGoldenRound = defineJob({
  name: "routing.goldenRound",
  summary: phrase("Route every golden case again when the catalog or a model has changed."),
  async due(db) {
    const [before, fingerprint] = [previousFingerprint, await currentFingerprint(db)];
    previousFingerprint = fingerprint;
    // The catalog must be the same twice in a row, so that an import causes one round and not fifty.
    if (!fingerprint || fingerprint !== before) return [];
    return (await readLastRound(db))?.fingerprint === fingerprint ? [] : [{ id: "all", fingerprint }];
  },
  async prepare({ fingerprint }, { db, signal, withConnection }) {
    const last = await readLastRound(db);
    if (last?.fingerprint === fingerprint) return null;
    return evaluateCases(db, new Date(last?.at ?? 0), signal).catch(async (error: unknown) => {
      if (error instanceof ModelError && !signal.aborted)
        await withConnection(() => saveInstanceValue(db, ROUND_FAILURE, writeMessage(error.reason)));
      return rethrowModelFailure(error);
    });
  },
  async handle({ fingerprint }, { tx, prepared: { at, catalog, earlier, outcomes } }) {
    const changed = union([...earlier.keys()], [...outcomes.keys()]).filter(
      (skill) => !isDeepStrictEqual(earlier.get(skill), outcomes.get(skill)),
    );
    await tx.$executeRaw`DELETE FROM golden_outcomes WHERE skill_id = ANY(${changed})`;
    await tx.goldenOutcome.createMany({
      data: changed.flatMap((skillId) => {
        const outcome = outcomes.get(skillId);
        const culprits = uniq(outcome?.flags.map(({ culprit }) => culprit) ?? []);
        return outcome ? { skillId, culprits, outcome: JSON.stringify(outcome) } : [];
      }),
    });
    await tx.goldenTally.createMany({
      data: changed.map((skillId) => {
        const cases = outcomes.get(skillId)?.results ?? [];
        return { skillId, at, total: cases.length, passed: cases.filter(({ passed }) => passed).length };
      }),
    });
    await notifyOfRegressions(tx, catalog, earlier, outcomes);
    await saveInstanceValue(tx, LAST_ROUND, JSON.stringify({ fingerprint, at }));
    await tx.instanceValue.deleteMany({ where: { name: ROUND_FAILURE } });
  },
});

/** Changes with the catalog and the models. Null if there are no golden cases, so that this process builds no index. */
async function currentFingerprint(db: Db): Promise<string | null> {
  const [state] = await db.$queryRaw<[{ hasCases: boolean }]>`
    SELECT (SELECT sum(changed_in)::text FROM skills) AS skills,
      (SELECT md5(string_agg(id, '' ORDER BY id)) FROM versions WHERE state = 'in_review' OR (held AND state = 'ready')) AS pending,
      EXISTS (SELECT FROM versions WHERE has_golden_cases) OR EXISTS (SELECT FROM kept_requests) OR EXISTS (SELECT FROM golden_outcomes) AS "hasCases"`;
  const [{ model }, embedder] = [readSettings(), await currentEmbedder()];
  if (!state.hasCases) return null;
  // A round passes over the namespaces whose budget is spent, so another is due when that changes.
  const spent = model ? (await unsafeReadBudgets(db)).filter(({ status }) => status === "spent") : [];
  return digestOf([
    state,
    model?.name ?? null,
    embedder?.key ?? null,
    ...spent.map(({ namespace }) => namespace),
  ]);
}

async function readLastRound(db: Db) {
  return readStored(storedRound, await readInstanceValue(db, LAST_ROUND));
}

/** `since` is when the last round started. */
async function evaluateCases(db: Db, since: Date, signal: AbortSignal) {
  const at = await databaseNow(db);
  await embedNewSkills(signal);
  const catalog = await currentCatalog();
  const earlier = await unsafeReadOutcomes(db);
  const { results, overBudget } = await routeAll(catalog, signal);
  const pending = groupBy(await blamePendingVersions(catalog, signal), ({ victim }) => victim);
  signal.throwIfAborted();

  const outcomes = new Map<string, GoldenOutcome>();
  for (const [skill, outcome] of earlier) if (overBudget.has(skill)) outcomes.set(skill, outcome);
  for (const [skill, now] of results) {
    if (overBudget.has(skill)) continue;
    const live = blameLiveVersions(catalog, skill, now, earlier.get(skill), since);
    outcomes.set(skill, { results: now, flags: toRegressions([...live, ...(pending.get(skill) ?? [])]) });
  }
  return { at, catalog, earlier, outcomes };
}

/** `overBudget` has the skills whose cases could not all be routed, because their namespace's budget is spent. */
async function routeAll(catalog: Catalog, signal: AbortSignal) {
  const view = catalog.offered(null);
  const yieldIfDue = createYielder();
  const results = new Map<string, GoldenCaseResult[]>();
  const overBudget = new Set<string>();
  const [cases, ranker] = [casesIn(view), await Ranker.of(view)];
  await ranker.prepare(
    cases.flatMap(({ query }) => [query, ...stepsOf(query)]),
    { signal },
  );
  for (const each of cases) {
    signal.throwIfAborted();
    if (overBudget.has(each.skill)) continue;
    const goldenCaseOf = catalog.entries.get(each.skill)!;
    const decision = await decideRoute(ranker, each.query, { goldenCaseOf }).catch((error: unknown) => {
      if (!(error instanceof ModelError && isBudgetSpent(error.reason))) throw error;
      overBudget.add(each.skill);
    });
    if (!decision) continue;
    const { decidedBy, choices, ranked, notes } = decision;
    // A result reached without the embeddings would be blamed on a version, so the round fails.
    if (notes[0]) throw new ModelError(notes[0]);
    const byStrength = findTopSkill(
      each.skill,
      ranked.map(({ entry, strength }) => ({ skill: entry.id, strength })),
    );
    const leader = decidedBy === "model" ? (choices[0]?.skill ?? null) : byStrength;
    const { skill, query, shouldTrigger } = each;
    addToGroup(results, skill, { query, shouldTrigger, leader, passed: passesGoldenCase(each, leader) });
    await yieldIfDue();
  }
  return { results, overBudget };
}

/** One failing case, and the version that it is blamed on. */
type Blame = Omit<Regression, "queries"> & { query: string };

function toRegressions(blames: Blame[]): Regression[] {
  return Array.from(groupBy(blames, regressionKey).values(), (group) => {
    const { culprit, version, isPending } = group[0]!;
    return { culprit, version, isPending, queries: group.map(({ query }) => query) };
  });
}

/** Blames a newly failing case on whichever of the two skills was reworded since. The blame stays while the case fails. */
function blameLiveVersions(
  { entries }: Catalog,
  skill: string,
  now: GoldenCaseResult[],
  before: GoldenOutcome | undefined,
  since: Date,
): Blame[] {
  return now.flatMap(({ query, shouldTrigger, leader, passed }) => {
    if (passed) return [];
    const known = before?.flags.find(({ isPending, queries }) => !isPending && queries.includes(query));
    if (known) return { ...known, query };
    const hadPassed = before?.results.some(
      (each) => each.query === query && each.shouldTrigger === shouldTrigger && each.passed,
    );
    const culprit =
      hadPassed &&
      [skill, leader].map((id) => entries.get(id ?? "")).find((entry) => entry && entry.wordedAt > since);
    return culprit ? { culprit: culprit.id, version: culprit.version, isPending: false, query } : [];
  });
}

const draftSlots = new WeakMap<SkillIndex, Map<string, number>>();

/** The cases that each skill's newest version would break, if that version is held or in review. */
async function blamePendingVersions(
  catalog: Catalog,
  signal: AbortSignal,
): Promise<(Blame & { victim: string })[]> {
  const view = catalog.offered(null);
  const newest = await database().$queryRaw<{ id: string; skill: string; number: string }[]>`
    SELECT id, skill_id AS skill, number FROM versions v WHERE (state = 'in_review' OR (held AND state = 'ready'))
      AND NOT EXISTS (SELECT FROM versions WHERE skill_id = v.skill_id AND published_at > v.published_at)`;
  const cases = casesIn(view);
  if (newest.length === 0 || cases.length === 0) return [];
  const slots = draftSlots.get(view.index) ?? new Map<string, number>();
  draftSlots.set(view.index, slots);
  const drafts = [];
  for (const { id, skill, number } of newest) {
    const entry = catalog.entries.get(skill);
    if (!entry) continue;
    const { triggers, ...wording } = await database().version.findUniqueOrThrow({
      where: { id },
      select: { name: true, description: true, whenToUse: true, instructions: true, triggers: true },
    });
    const kept = await database().keptRequest.findMany({ where: { skillId: skill, kind: "example" } });
    const examples = [...triggers, ...kept.map(({ text }) => text)].filter(
      (example) => !entry.cases.some(({ query }) => query === example),
    );
    const [live] = await withInstructions([entry]);
    const text = { ...live!, ...wording, examples };
    const key = digestOf([id, entry.tags, examples]);
    if (!slots.has(key)) slots.set(key, entry.versionId === id ? entry.slot : view.index.add(text));
    drafts.push({ entry, text, version: number, slot: slots.get(key)! });
  }
  const ranker = await Ranker.of(view);
  const { effects } = await evaluateDrafts(ranker, cases, drafts, signal);
  if (ranker.failure) throw new ModelError(ranker.failure);
  return effects.flatMap(({ draft: { entry, version }, broken }) =>
    broken.map(({ skill: victim, query }) => ({
      victim,
      query,
      culprit: entry.id,
      version,
      isPending: true,
    })),
  );
}
