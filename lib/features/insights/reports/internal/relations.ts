// Relations between skills: which overlap, which are called together, and which would take another's requests.

import { setTimeout as sleep } from "node:timers/promises";

import type { CatalogEntry } from "@/lib/features/registry/shared/catalog";
import { updateConflicts } from "@/lib/features/routing/jobs/update-conflicts";
import { countUncovered, findConflicts } from "@/lib/features/routing/shared/conflict-report";
import type { LeaderFinder } from "@/lib/features/routing/shared/leader-finder";
import type { Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Span } from "@/lib/platform/kernel/days";

import type { Rerouting } from "../shared/entry";
import { MIN_OVERLAP_SCORE, type SkillAuditData } from "./checks";

/** A task with more skills is probably a whole day's work, and says nothing about any pair. */
const MAX_SKILLS_PER_TASK = 20;
const MAX_REQUESTS = 20;

/** An overlap that the report lacks would count as solved, and its finding would lose its assignee. */
export async function waitForConflictReport(db: Db, signal?: AbortSignal): Promise<void> {
  for (;;) {
    await runJob(updateConflicts, signal);
    if ((await countUncovered(db, null)) === 0) return;
    // Another worker is updating it.
    await sleep(1000, undefined, { signal });
  }
}

export async function findOverlaps(
  db: Db,
  namespaces: string[],
): Promise<Map<string, SkillAuditData["overlap"]>> {
  const open = await findConflicts(db, { namespaces, minScore: MIN_OVERLAP_SCORE, dismissed: false });
  // Reversed, so that each skill's worst conflict is set last and stays in the map.
  return new Map(
    open.toReversed().flatMap(({ skills: [a, b], score }) => [
      [a, { other: b, score }],
      [b, { other: a, score }],
    ]),
  );
}

/** For each skill, the other skills called in its tasks, ordered by their share of tasks in common. */
export async function findCompanions(db: Db, { gte, lt }: Span) {
  const pairs = await db.$queryRaw<(NonNullable<SkillAuditData["companion"]> & { skill: string })[]>`
    WITH tasks AS (
      SELECT array_agg(DISTINCT skill_id) AS skills FROM runs
      WHERE finished_at >= ${gte} AND finished_at < ${lt} AND task_id IS NOT NULL AND parent_id IS NULL AND NOT dry_run
      GROUP BY requester_id, task_id HAVING count(DISTINCT skill_id) <= ${MAX_SKILLS_PER_TASK}
    ), pairs AS (
      SELECT skill, other, count(*)::int AS shared FROM tasks, unnest(skills) skill, unnest(skills) other GROUP BY 1, 2
    )
    SELECT pairs.skill, pairs.other, pairs.shared AS "both", ours.shared + theirs.shared - pairs.shared AS either FROM pairs
    JOIN pairs ours ON (ours.skill, ours.other) = (pairs.skill, pairs.skill)
    JOIN pairs theirs ON (theirs.skill, theirs.other) = (pairs.other, pairs.other)
    WHERE pairs.skill <> pairs.other ORDER BY pairs.shared::float / (ours.shared + theirs.shared) DESC, pairs.other`;
  return groupBy(pairs, ({ skill }) => skill);
}

/** The newest requests that were routed to each skill. */
export async function findRoutedRequests(db: Db, { gte, lt }: Span): Promise<Map<string, string[]>> {
  const rows = await db.$queryRaw<{ skill: string; ids: string[] }[]>`
    SELECT skill, (array_agg(id ORDER BY number DESC))[:${MAX_REQUESTS}] AS ids FROM routes, unnest(chosen) skill
    WHERE at >= ${gte} AND at < ${lt} AND cardinality(chosen) = 1 GROUP BY 1`;
  return new Map(rows.map(({ skill, ids }) => [skill, ids]));
}

export async function rerouteWithout(
  db: Db,
  findLeaders: LeaderFinder,
  skill: CatalogEntry,
  routeIds?: string[],
): Promise<Rerouting> {
  const routes = routeIds
    ? await db.route.findMany({ where: { id: { in: routeIds } }, select: { request: true } })
    : [];
  const examples = [
    ...skill.examples,
    ...skill.cases.flatMap(({ query, shouldTrigger }) => (shouldTrigger ? [query] : [])),
  ];
  const requests = routes.length > 0 ? routes.map(({ request }) => request) : examples.slice(0, MAX_REQUESTS);
  const reached = groupBy(await findLeaders(requests, skill.id), (leader) => leader);
  return {
    of: routes.length > 0 ? "requests" : "examples",
    reached: Array.from(reached, ([other, own]) => ({ skill: other, count: own.length })).toSorted(
      (a, b) => b.count - a.count,
    ),
  };
}
