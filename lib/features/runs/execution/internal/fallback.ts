import { setTimeout as sleep } from "node:timers/promises";

import type { RunLog } from "@/lib/engine/sandbox/run-log";
import { sandboxObstacleFor } from "@/lib/engine/sandbox/self-test";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { database } from "@/lib/platform/database/database";
import { asRefusal } from "@/lib/platform/errors/errors";
import { readStored } from "@/lib/platform/json/stored-json";
import { execute } from "@/lib/platform/kernel/execute";
import { msg } from "@/lib/platform/messages/message";
import { readMessage } from "@/lib/platform/messages/stored";
import { inEnglish } from "@/lib/platform/messages/translator";

import { unsafeListChildRunIds } from "../../chains/step-views";
import { isInProgress } from "../../lifecycle/status";
import { loadRequester } from "../../shared/requester";
import { textResult } from "../../shared/result";
import { mayNeedApproval } from "../../shared/start-rule";
import { type FallbackUsed, type RunResult, runResult } from "../../shared/stored-fields";
import { type StoredRun, unsafeGetRun } from "../../shared/stored-run";
import { startFallback } from "../../start-fallback";

export interface FallbackResult {
  result: RunResult;
  fallback: FallbackUsed;
}

interface FallbackContext {
  log: RunLog;
  signal: AbortSignal;
  /** Takes a queued run to its end, unless another worker has it. */
  executeRun: (id: string) => Promise<void>;
}

/** Tries the manifest's fallbacks in order: another skill, a cached result, then a message. */
export async function runFallbacks(run: StoredRun, means: FallbackContext): Promise<FallbackResult | null> {
  const { skill, cache, message } = manifestOf(run.version).fallback;
  // A cached result of a high-risk skill could be mistaken for an effect that has just happened. That of a skill
  // which a policy guards would reach a dry run with no approval.
  const mayBeStale = cache && !mayNeedApproval(run.version);
  return (
    (skill
      ? await runFallbackSkill(run, skill.includes("/") ? skill : `${run.namespace}/${skill}`, means)
      : null) ??
    (mayBeStale ? await findCachedResult(run, means.log) : null) ??
    (message ? { result: textResult(message), fallback: { kind: "message", run: null } } : null)
  );
}

async function runFallbackSkill(
  run: StoredRun,
  skill: string,
  { log, signal, executeRun }: FallbackContext,
): Promise<FallbackResult | null> {
  const started = await loadRequester(database(), run)
    .then((requester) => execute(startFallback, requester, { id: run.id, skill }))
    .catch((error: unknown) =>
      log.append(`\n[The fallback skill was not started: ${asRefusal(error).message}]\n`),
    );
  if (!started) return null;
  const fallback = { kind: "skill", run: started.id } as const;

  // What this machine's sandbox can't run stays queued for another worker.
  const executeIfAble = async (id: string) => {
    const { version } = await unsafeGetRun(database(), id);
    if (!(await sandboxObstacleFor(manifestOf(version).executor))) await executeRun(id);
  };
  // Run it here. If it went through the queue, runs that wait for their fallbacks could fill every worker.
  await executeIfAble(started.id);
  let other = await unsafeGetRun(database(), started.id);
  while (isInProgress(other.status)) {
    // Its steps, and the fallback itself if it was held at first.
    const ids = [started.id, ...(await unsafeListChildRunIds(database(), started.id))];
    const where = { id: { in: ids }, turn: { not: null } };
    const next = await database().run.findFirst({ where, select: { id: true } });
    if (next) await executeIfAble(next.id);
    await sleep(200, undefined, { signal });
    other = await unsafeGetRun(database(), started.id);
  }
  if (other.status === "waiting_approval") {
    const notice = msg(
      "fallback_waits_for_approval",
      "The fallback {skill} is waiting for approval, as run {run}.",
      { skill: started.skill, run: started.id },
    );
    // A result is data, which is never translated.
    log.notice(notice);
    return { result: textResult(inEnglish(notice)), fallback };
  }
  if (other.result && (other.status === "succeeded" || other.status === "degraded")) {
    for (const notice of other.notices) log.notice(notice);
    return { result: other.result, fallback };
  }
  log.append(`\n[The fallback ${started.id} ended as ${other.status}.]\n`);
  return null;
}

async function findCachedResult(
  { requesterId, versionId, inputDigest, workspaceDigest }: StoredRun,
  log: RunLog,
): Promise<FallbackResult | null> {
  const earlier = await database().run.findFirst({
    where: {
      requesterId,
      versionId,
      inputDigest,
      workspaceDigest,
      status: "succeeded",
      dryRun: false,
      isSnippet: false,
      prunedAt: null,
    },
    select: { id: true, result: true, notices: true },
    orderBy: { number: "desc" },
  });
  for (const notice of earlier?.notices ?? []) log.notice(readMessage(notice));
  return (
    earlier && {
      result: { ...readStored(runResult, earlier.result), stale: true },
      fallback: { kind: "cache", run: earlier.id },
    }
  );
}
