// The rows of one run in the history.

import { failure } from "@/lib/engine/sandbox/failure";
import { approvalDigest } from "@/lib/features/approvals/shared/approval-digest";
import { incompletePreview } from "@/lib/features/approvals/shared/approval-rule";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { textResult } from "@/lib/features/runs/shared/result";
import { toErrorColumns } from "@/lib/features/runs/shared/stored-fields";
import type { DetailedRun } from "@/lib/features/runs/shared/stored-run";
import { database, type Prisma } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { newId } from "@/lib/platform/ids";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg, verbatim } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";
import { inEnglish } from "@/lib/platform/messages/translator";

import type { DemoTeam } from "./people";
import type { Random } from "./random";
import type { UsagePattern, DemoRequest } from "./usage-patterns";

const MINUTE_MS = 60_000;
const NOT_RUN = msg(
  "demo_not_run",
  "This machine can't run the skill, so the demo has no real result to show.",
);
const REJECTIONS = [
  "This was done yesterday already.",
  "Check with the customer first.",
  "金额不对，请核对后重新提交。",
];

export interface PastCall {
  pattern: UsagePattern;
  sample: DemoRequest;
  fails: boolean;
  caller: Person;
  at: Date;
  taskId: string | null;
  routeId: string | null;
}

interface PastRunContext {
  /** The real run of this request, whose outcome is copied. Undefined if there is no sandbox. */
  real: DetailedRun | undefined;
  team: DemoTeam;
  releases: Releases;
  random: Random;
}

export type Releases = Awaited<ReturnType<typeof loadReleases>>;

export function loadReleases() {
  return database().version.findMany({
    where: { state: "ready" },
    include: { canaries: true },
    orderBy: { publishedAt: "desc" },
  });
}

/** Null if the run would not have ended yet. */
export function buildPastRun(call: PastCall, context: PastRunContext) {
  const { pattern, sample, caller, at, taskId, routeId } = call;
  const { real, releases, random } = context;
  const version = releases.find(
    ({ skillId, publishedAt, canaries: [canary] }) =>
      skillId === pattern.skill && publishedAt < at && (!canary || random.chance(canary.percent / 100)),
  )!;
  const id = newId("run");
  const input = real?.input ?? sample[1];
  const approval = version.risk === "high" ? buildApproval({ id, input, version }, call, context) : null;
  const ending =
    !approval || approval.decision === "approve"
      ? buildExecution(call, version, approval?.decidedAt ?? at, context)
      : ({
          status: approval.decision ? "rejected" : "expired",
          attempts: 0,
          finishedAt: approval.decidedAt ?? approval.expiresAt,
        } as const);
  if (ending.finishedAt > new Date()) return null;

  const wrongField =
    pattern.invalidInput &&
    random.chance(pattern.invalidInput.share) &&
    random.pick(pattern.invalidInput.fields);
  const shared = { skillId: pattern.skill, versionId: version.id, client: caller.client };
  const run = {
    ...shared,
    id,
    originId: id,
    requesterId: caller.id,
    tokenId: caller.token?.id,
    isFirstTry: !wrongField,
    usedCapabilities: (ending.attempts > 0 && real?.usedCapabilities) || [],
    taskId,
    routeId,
    isRouted: routeId !== null,
    input: JSON.stringify(input),
    inputDigest: digestOf(input),
    createdAt: at,
    ...ending,
  } satisfies Prisma.RunCreateManyInput;
  const effects = (ending.status === "succeeded" && real?.effects) || [];
  return {
    run,
    approval,
    effects: effects.map((effect) => ({ ...effect, id: undefined, runId: id, at: ending.finishedAt })),
    miss: wrongField ? { ...shared, userId: caller.id, fields: [wrongField], at } : null,
  };
}

function buildExecution(
  { pattern, fails }: PastCall,
  version: Releases[number],
  from: Date,
  { real, random }: PastRunContext,
) {
  const startedAt = new Date(from.getTime() + random.between(10, 60));
  const after = (ms: number) => ({ attempts: 1, startedAt, finishedAt: new Date(startedAt.getTime() + ms) });
  if (random.chance(0.004)) {
    const seconds = manifestOf(version).executor!.timeoutSeconds;
    const error = failure(
      "timeout",
      msg("demo_run_timed_out", "The run took more than {seconds} seconds.", { seconds }),
    );
    return { status: "timed_out", ...toErrorColumns(error), ...after(seconds * 1000) } as const;
  }
  // Most are near the usual time, and a few take twice as long.
  const ms = pattern.ms[version.number]! * (0.8 + 0.3 * random.fraction() + 1.2 * random.fraction() ** 8);
  return {
    status: fails ? "failed" : "succeeded",
    result: JSON.stringify(real?.result ?? (fails ? null : textResult(inEnglish(NOT_RUN)))),
    ...toErrorColumns(fails ? (real?.error ?? failure("skill_error", NOT_RUN)) : null),
    ...after(ms),
  } as const;
}

function buildApproval(
  { id, input, version }: { id: string; input: JsonObject; version: Releases[number] },
  { caller, at }: PastCall,
  { real, team, random }: PastRunContext,
) {
  const { approval } = manifestOf(version);
  const preview = real?.approval?.preview ?? incompletePreview(NOT_RUN);
  const decision = random.chance(0.07) ? null : random.chance(0.12) ? "reject" : "approve";
  const deciders = [team.approver, team.approver, team.admin].filter((person) => person.id !== caller.id);
  return {
    runId: id,
    digest: approvalDigest({ id, version, input, reason: null }, preview, null),
    summary: writeMessage(real?.approval?.summary),
    preview: JSON.stringify(preview),
    expiresAt: new Date(at.getTime() + approval.expiresInSeconds * 1000),
    decision,
    deciderId: decision && random.pick(deciders).id,
    decidedAt: decision && new Date(at.getTime() + (1 + 45 * random.fraction() ** 3) * MINUTE_MS),
    reason: decision === "reject" ? writeMessage(verbatim(random.pick(REJECTIONS))) : null,
  } as const satisfies Prisma.ApprovalCreateManyInput;
}
