import { appliedRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import { loadDecisions, type StoredDecision } from "@/lib/features/approvals/shared/decision-view";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Prisma, Db } from "@/lib/platform/database/database";
import { readNullable, readObject, readStored } from "@/lib/platform/json/stored-json";
import type { Person } from "@/lib/platform/kernel/actor";
import { readMessage } from "@/lib/platform/messages/stored";

import { type ChainDetails, loadChainDetails } from "../chains/step-views";
import { type RunLists, type RunRow, selectRun } from "../internal/select-run";
import type { RunStatus } from "../lifecycle/status";
import { lockRun } from "../lifecycle/transitions";
import { forSnippet } from "../snippets/shared/snippet-version";
import { type EarlierEffect, unsafeEarlierEffects } from "./earlier-effects";
import { chainPins, fallbackUsed, inputAdjustments, preview, runError, runResult } from "./stored-fields";

/** A run with its JSON columns parsed. */
export type StoredRun = ReturnType<typeof parseRow>;

/** A run with the lists of what it did. A chain's effects are those of its steps. */
export type DetailedRun = StoredRun &
  RunLists &
  ChainDetails & {
    earlierEffects: EarlierEffect[];
    decisions: StoredDecision[];
    /** For a view: the decisions that have lapsed, but are not stored as lapsed yet. */
    lapsedDecisionIds?: Set<StoredDecision["id"]>;
  };

function parseRow({ approval, input, adjustments, fallback, result, error, pins, ...run }: RunRow) {
  const parsedInput = readObject(input);
  return {
    ...run,
    version: run.isSnippet ? forSnippet(run.version, parsedInput) : run.version,
    namespace: run.version.skill.namespace,
    approval: approval && {
      ...approval,
      preview: readStored(preview, approval.preview),
      rule: readNullable(appliedRule, approval.rule),
      summary: readMessage(approval.summary),
      reason: readMessage(approval.reason),
      outside: readMessage(approval.outside),
    },
    input: parsedInput,
    cancelReason: readMessage(run.cancelReason),
    notices: run.notices.map((notice) => readMessage(notice)),
    adjustments: readStored(inputAdjustments, adjustments),
    fallback: readNullable(fallbackUsed, fallback),
    result: readNullable(runResult, result),
    error: readNullable(runError, error),
    pins: readNullable(chainPins, pins),
  };
}

export async function unsafeFindRun(db: Db, id: string, statuses?: RunStatus[]): Promise<DetailedRun | null> {
  const row = await selectRun(db, id, { statuses, withLists: true });
  return row && withDetails(db, row);
}

/** For a run with no files that has just been queued. It has no approval and has done nothing, so it is not read again. */
export function describeNewRun(
  db: Db,
  row: Prisma.RunGetPayload<object>,
  version: StoredVersion,
  { name, email, token }: Person,
): Promise<DetailedRun> {
  return withDetails(db, {
    ...row,
    version,
    requester: { name, email },
    token: token && { ...token, revokedAt: null, expiresAt: null },
    approval: null,
    effects: [],
    refusedCalls: [],
    files: [],
    resumedAs: null,
  });
}

async function withDetails(db: Db, row: RunRow & RunLists): Promise<DetailedRun> {
  const earlierEffects = await unsafeEarlierEffects(db, row);
  const decisions = row.approval ? await loadDecisions(db, row.id) : [];
  const run = {
    ...row,
    ...parseRow(row),
    steps: [],
    missing: [],
    unfinishedEffects: [],
    earlierEffects,
    decisions,
  };
  return run.kind === "chain"
    ? { ...run, ...(await loadChainDetails(db, run, manifestOf(run.version).chain!.steps)) }
    : run;
}

export async function unsafeGetDetailedRun(db: Db, id: string): Promise<DetailedRun> {
  const run = await unsafeFindRun(db, id);
  if (!run) throw new Error(`${id} is gone`);
  return run;
}

export async function unsafeGetRun(db: Db, id: string): Promise<StoredRun> {
  const row = await selectRun(db, id, { withLists: false });
  if (!row) throw new Error(`${id} is gone`);
  return parseRow(row);
}

export function unsafeLockRun(tx: Db, id: string): Promise<StoredRun> {
  return lockRun(tx, id).then(() => unsafeGetRun(tx, id));
}

/** The target, namespace and skill for an audit row about a run. */
export function auditScopeOf(run: StoredRun) {
  return { target: run.id, namespace: run.namespace, skill: run.skillId };
}
