// The queue is the runs that have a `turn`. The trigger `give_turn` gives and takes it, so no code can forget to.

import type pg from "pg";

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { executorFor } from "@/lib/engine/bundle/manifest/scripts";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { databasePool, type Db, Prisma } from "@/lib/platform/database/database";
import { logLostConnection } from "@/lib/platform/log";

import type { StoredRun } from "../../shared/stored-run";

/** The runs that a worker passes over. */
export interface Skipped {
  ids: string[];
  lanes: string[];
  /** The languages that it can't run, and `llm.chat` if it has no model. */
  needs: string[];
}

export interface NextRun {
  id: string;
  /** Its requester and their lane, as the trigger names them. */
  lane: string;
  hasMore: boolean;
}

/** Locks the first run in the queue, and its version, as `claimLockedRun` expects. It waits for no lock. */
export async function lockNextRun(tx: Db, { ids, lanes, needs }: Skipped): Promise<NextRun | null> {
  const isEligible = Prisma.sql`
    turn IS NOT NULL AND runs.id <> ALL(${ids}::text[]) AND requester_id || ' ' || lane <> ALL(${lanes}::text[])
    AND NOT needs && ${needs}::text[]`;
  const [next] = await tx.$queryRaw<NextRun[]>`
    SELECT runs.id, requester_id || ' ' || lane AS lane,
      (SELECT true FROM runs WHERE ${isEligible} ORDER BY turn OFFSET 1 LIMIT 1) IS NOT NULL AS "hasMore"
    FROM runs JOIN versions ON versions.id = version_id WHERE ${isEligible}
    ORDER BY turn, runs.lane, runs.number LIMIT 1
    FOR NO KEY UPDATE OF runs SKIP LOCKED FOR SHARE OF versions SKIP LOCKED`;
  return next ?? null;
}

/** Leaves a locked run in the queue if it needs what this worker lacks, and marks it for such workers to pass over. */
export async function leaveIfUnable(
  tx: Db,
  { id, version, input }: StoredRun,
  lacks: string[],
): Promise<boolean> {
  const manifest = manifestOf(version);
  const language = languageOf(executorFor(manifest, input)?.file ?? "");
  const needs = [
    ...(language ? [language] : []),
    ...manifest.grants.capabilities.filter((name) => name === "llm.chat"),
  ];
  if (!needs.some((need) => lacks.includes(need))) return false;
  await tx.run.updateMany({ where: { id }, data: { needs } });
  return true;
}

/** Reports the lane of each run that joins the queue. It keeps one of the pool's connections. */
export class QueueListener {
  #client: pg.PoolClient | undefined;

  constructor(private readonly onQueued: (lane: string) => void) {}

  /** Does nothing while the connection holds. */
  async connect(): Promise<void> {
    if (this.#client) return;
    const client = (this.#client = await databasePool().connect());
    const drop = (error: unknown) => {
      logLostConnection(error);
      if (this.#client === client) this.close();
    };
    client.on("notification", ({ payload }) => this.onQueued(payload!)).on("error", drop);
    await client.query("LISTEN run_queued").catch(drop);
  }

  close(): void {
    this.#client?.release(true);
    this.#client = undefined;
  }
}
