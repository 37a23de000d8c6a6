// SQL for the measures that each kind of event adds to the daily metrics. Every query reads the rows of `taken`.
// A null measure is left out. A measure with a colon belongs to a group, such as `error:timeout`.

import { COMPLETED } from "@/lib/features/runs/lifecycle/status";
import { Prisma } from "@/lib/platform/database/database";

import { bucketOf } from "../internal/histogram";

const { sql } = Prisma;

/** The columns of every query. `in_total` is false if the namespace already counts the event for another skill. */
export const EVENT_COLUMNS = sql`at, skill_id, version_id, user_id, client, in_total, weight, measures`;

const msBetween = (from: Prisma.Sql, to: Prisma.Sql) =>
  sql`extract(epoch FROM ${to} - ${from})::float * 1000`;

/**
 * The duration of `run`. Null where it would mislead: a lost run ends only when it is found, and a chain may wait for
 * approval.
 */
export const RUN_DURATION_MS = sql`CASE
  WHEN status = 'lost' THEN NULL
  WHEN kind = 'chain' AND EXISTS (SELECT FROM runs part JOIN approvals ON run_id = part.id WHERE part.origin_id = run.origin_id) THEN NULL
  ELSE ${msBetween(sql`started_at`, sql`finished_at`)} END`;

const CALL_MEASURES = sql`CASE WHEN status::text = ANY(${COMPLETED}) THEN ARRAY[
    'calls',
    CASE WHEN status = 'succeeded' THEN 'succeeded' ELSE 'error:' || coalesce(error_code, status::text) END,
    'ms:' || ${bucketOf(RUN_DURATION_MS)}
  ] END`;

const CAPABILITY_MEASURES = sql`CASE WHEN used_capabilities <> '{}' THEN ARRAY(SELECT 'used:' || unnest(used_capabilities)) END`;

const INPUT_MEASURES = sql`CASE WHEN is_first_try THEN ARRAY['firstTries', 'valid'] END`;

/** Standing approvals and policies' own decisions are left out, since they involve no wait for a person. */
const APPROVAL_MEASURES = sql`CASE
  WHEN status = 'expired' THEN ARRAY['expired']
  ELSE (
    SELECT ARRAY['decided', CASE WHEN decision = 'reject' THEN 'rejected' END, 'wait:' || ${bucketOf(msBetween(sql`run.created_at`, sql`decided_at`))}]
    FROM approvals WHERE run_id = run.id AND decision IS NOT NULL AND standing_id IS NULL AND (rule IS NULL OR decider_id IS NOT NULL)
  ) END`;

/** The first run after a route shows which skill the caller meant. An ambiguous route is neither right nor wrong. */
const ROUTE_MEASURES = sql`CASE WHEN route_id IS NOT NULL THEN (
    SELECT ARRAY[
      CASE WHEN outcome <> 'ambiguous' THEN 'followed' END,
      CASE WHEN outcome = 'match' AND (run.skill_id = ANY(chosen) OR chosen = (SELECT depends_on FROM versions WHERE id = run.version_id)) THEN 'confirmed' END,
      CASE WHEN run.skill_id <> ALL(chosen) AND run.skill_id = ANY(route.shortlist) THEN 'chosen' END
    ]
    FROM routes route
    WHERE route.id = run.route_id AND NOT EXISTS (SELECT FROM runs WHERE route_id = route.id AND number < run.number AND NOT dry_run)
  ) END`;

/** A snippet is its caller's code, so its outcome says nothing about the skill. */
const RUNS = sql`
  SELECT coalesce(finished_at, created_at), skill_id, version_id, requester_id, client, true, 1,
    ${Prisma.join([CALL_MEASURES, CAPABILITY_MEASURES, INPUT_MEASURES, APPROVAL_MEASURES, ROUTE_MEASURES], " || ")}
  FROM taken JOIN runs run ON source = 'runs' AND run.id = taken.key AND NOT run.is_snippet`;

const LOADS = sql`
  SELECT at, skill_id, version_id, user_id, client, true, 1, ARRAY['loads']
  FROM taken JOIN loads ON source = 'loads' AND loads.key = taken.key`;

const INVALID_INPUTS = sql`
  SELECT at, skill_id, version_id, user_id, client, true, 1, ARRAY['firstTries'] || ARRAY(SELECT 'field:' || unnest(fields))
  FROM taken JOIN input_misses ON input_misses.id = CASE WHEN source = 'input_misses' THEN taken.key::bigint END`;

const ROUTES = sql`
  SELECT at, skill_id, NULL, requester_id, client, true, 1, ARRAY['shortlisted', CASE WHEN skill_id = ANY(chosen) THEN 'chosen' END]
  FROM taken JOIN routes route ON source = 'routes' AND route.id = taken.key, unnest(route.shortlist) skill_id`;

/** A task counts once for each skill that it called, and once in the namespace of its first skill. */
const TASKS = sql`
  SELECT closed_at, skill_id, version_id, task.requester_id, client, number = min(number) OVER (PARTITION BY taken.id), weight,
    ARRAY['tasks', CASE WHEN task.status = 'completed' THEN 'completed' END]
  FROM taken,
    json_to_record(CASE WHEN source = 'tasks' THEN taken.key::json END)
      task (requester_id text, id text, status text, closed_at timestamptz, weight int),
    LATERAL (
      SELECT DISTINCT ON (skill_id) skill_id, version_id, client, number FROM runs
      WHERE requester_id = task.requester_id AND task_id = task.id AND parent_id IS NULL AND NOT dry_run AND NOT is_snippet
        AND created_at <= closed_at
      ORDER BY skill_id, number
    ) asked
  WHERE source = 'tasks'`;

export const EVENTS = Prisma.join([RUNS, LOADS, INVALID_INPUTS, ROUTES, TASKS], " UNION ALL ");
