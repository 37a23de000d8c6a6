// A route is confirmed when the first run that followed it succeeded. Its request then joins the passages that make
// the skill's vector. It never joins the skill's words, because routing quotes those and a request is private.

import { isEqual } from "es-toolkit";

import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import type { Db } from "@/lib/platform/database/database";
import { defineJob } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { currentEmbedder } from "../shared/embedder";

const DAYS = 90;
const MAX_PER_SKILL = 20;
/** With `MAX_RANK`, this keeps one person from steering other people's requests. */
const MAX_PER_PERSON = 5;
const MAX_RANK = 5;

export const learnFromRoutes = defineJob({
  name: "routing.learn",
  summary: phrase("Learn from requests that led to a successful run, if an embedding model is set."),
  everySeconds: 3600,
  async due(db) {
    const confirmed = (await currentEmbedder()) ? await findConfirmedRoutes(db) : new Map<string, string[]>();
    const skills = await db.skill.findMany({
      where: { OR: [{ id: { in: [...confirmed.keys()] } }, { confirmedRoutes: { isEmpty: false } }] },
      select: { id: true, confirmedRoutes: true },
    });
    return skills.flatMap(({ id, confirmedRoutes }) => {
      const routes = confirmed.get(id) ?? [];
      return isEqual(routes, confirmedRoutes) ? [] : { id, routes };
    });
  },
  async handle({ id, routes }, { tx }) {
    await tx.$executeRaw`UPDATE skills SET confirmed_routes = ${routes} WHERE id = ${id}`;
  },
});

/** Each skill's oldest ones, so that a busy skill's vector is not computed again every hour. */
async function findConfirmedRoutes(db: Db): Promise<Map<string, string[]>> {
  // A golden case that was learned would only test itself, and an example is in the vector already.
  const known = [...(await currentCatalog()).entries.values()].flatMap(({ cases, examples }) => [
    ...cases.map(({ query }) => query),
    ...examples,
  ]);
  const rows = await db.$queryRaw<{ skill: string; routes: string[] }[]>`
    WITH confirmed AS (
      SELECT DISTINCT ON (run.skill_id, route.request) run.skill_id, route.id, route.number, route.requester_id
      FROM routes route, LATERAL (
        SELECT skill_id, status FROM runs WHERE route_id = route.id AND NOT dry_run ORDER BY number LIMIT 1
      ) run
      WHERE route.at > now() - make_interval(days => ${DAYS}) AND route.outcome <> 'none' AND cardinality(route.chosen) <= 1
        AND run.status = 'succeeded' AND run.skill_id = ANY(route.candidates[:${MAX_RANK}])
        AND NOT EXISTS (SELECT FROM unnest(${known}::text[]) AS text WHERE text = route.request)
      ORDER BY run.skill_id, route.request, route.number
    ), numbered AS (
      SELECT *, row_number() OVER (PARTITION BY skill_id, requester_id ORDER BY number) AS nth FROM confirmed
    )
    SELECT skill_id AS skill, (array_agg(id ORDER BY number))[:${MAX_PER_SKILL}] AS routes
    FROM numbered WHERE nth <= ${MAX_PER_PERSON} GROUP BY 1`;
  return new Map(rows.map(({ skill, routes }) => [skill, routes]));
}
