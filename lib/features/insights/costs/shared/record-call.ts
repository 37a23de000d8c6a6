import type { ModelCall } from "@/lib/engine/model/meter";
import type { Db } from "@/lib/platform/database/database";
import { today } from "@/lib/platform/kernel/days";

import type { Purpose } from "./purposes";

/** Who and what a model call is for. */
export interface UsageScope {
  purpose: Purpose;
  /** The namespace that pays. Null for work that serves the whole instance, which has no budget. */
  namespace: string | null;
  skillId?: string | null;
  versionId?: string | null;
  personId?: string | null;
  client?: string | null;
  runId?: string | null;
}

/** Adds a call to the day's totals, and to its run and the runs above that. `on` is today by default. */
export async function recordCall(db: Db, scope: UsageScope, call: ModelCall, on?: string): Promise<void> {
  const { purpose, namespace, skillId = null, versionId = null, personId = null, client = null } = scope;
  const { model, inputTokens, outputTokens, isEstimated } = call;
  const day = on ?? (await today(db)).day;
  // Rows are written in one order, so that two calls can't deadlock.
  await db.$executeRaw`
    INSERT INTO daily_tokens AS stored
      (facet, skill_id, day, key, namespace, purpose, model, price_revision,
        calls, estimated_calls, input_tokens, output_tokens)
    SELECT facet, skill_id, ${day}::date, key, ${namespace ?? ""}, ${purpose}, ${model},
      (SELECT coalesce(max(revision), 0) FROM model_prices WHERE model = ${model}),
      1, ${Number(isEstimated)}::int, ${inputTokens}::bigint, ${outputTokens}::bigint
    FROM (VALUES (''), (${skillId}::text)) scopes (skill_id),
      LATERAL (VALUES
        ('all'::"Facet", ''), ('person', ${personId}::text), ('client', ${client}::text),
        ('version', (SELECT skill_id || '@' || number FROM versions WHERE id = ${versionId}::text AND skill_id = scopes.skill_id))
      ) facets (facet, key)
    WHERE skill_id IS NOT NULL AND key IS NOT NULL
    ORDER BY facet, skill_id
    ON CONFLICT (facet, skill_id, day, key, namespace, purpose, model, price_revision) DO UPDATE SET
      calls = stored.calls + 1,
      estimated_calls = stored.estimated_calls + excluded.estimated_calls,
      input_tokens = stored.input_tokens + excluded.input_tokens,
      output_tokens = stored.output_tokens + excluded.output_tokens`;

  // One statement for each run, because a chain locks its own row before those of its steps.
  for (let id = scope.runId; id;) {
    const [run] = await db.$queryRaw<{ parentId: string | null }[]>`
      UPDATE runs SET input_tokens = input_tokens + ${inputTokens}, output_tokens = output_tokens + ${outputTokens}
      WHERE id = ${id} RETURNING parent_id AS "parentId"`;
    id = run?.parentId;
  }
}
