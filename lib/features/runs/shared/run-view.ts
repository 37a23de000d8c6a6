import { z } from "zod";

import { effectSchema } from "@/lib/engine/capabilities/effect";
import { EFFECT_OUTCOMES, recipientsOf } from "@/lib/engine/capabilities/receipt";
import { appliedRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import { decidersOf, runDecisionView } from "@/lib/features/approvals/shared/decision-view";
import { risk } from "@/lib/features/registry/shared/skill-view";
import { effectiveRisk } from "@/lib/features/registry/shared/versions";
import { jsonObjectView, personView } from "@/lib/platform/kernel/inputs";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import { stepView } from "../chains/step-views";
import { noticeOf } from "../internal/run-notice";
import { waitingForOf, waitingForView } from "../internal/waiting-for";
import { RUN_STATUSES } from "../lifecycle/status";
import {
  effectOf,
  fallbackUsed,
  inputAdjustments,
  preview,
  previewedEffect,
  runErrorView,
  runResult,
} from "./stored-fields";
import type { DetailedRun } from "./stored-run";

export const runStatus = z.enum(RUN_STATUSES);

/** A run without its payloads, for lists. */
export const runSummary = z.object({
  id: z.string(),
  skill: z.string(),
  /** The skill's name, as its author wrote it. */
  name: z.string(),
  version: z.string(),
  status: runStatus,
  dryRun: z.boolean(),
  /** The run executes its caller's code, `input.code`, in place of the skill's. */
  isSnippet: z.boolean(),
  /** The run is queued or running for the dry run that its approver will see. */
  previewing: z.boolean(),
  requester: personView,
  /** The name of the API token that asked; null for the console. */
  token: z.string().nullable(),
  /** For a step or a fallback: its parent run, and the step's id. */
  parentId: z.string().nullable(),
  stepId: z.string().nullable(),
  routeId: z.string().nullable(),
  scheduleId: z.string().nullable(),
  client: z.string(),
  createdAt: z.date(),
  startedAt: z.date().nullable(),
  finishedAt: z.date().nullable(),
});

export const fileView = z.object({ name: z.string(), size: z.number(), sha256: z.string(), url: z.string() });

type FileView = z.output<typeof fileView>;

const target = z.string().describe("The targets as one text");
export const effectView = effectSchema.extend({ target });
const callView = effectView.omit({ detail: true, times: true, fields: true });

export function withTarget<Call extends { targets: string[] }>(call: Call): Call & { target: string } {
  return { ...call, target: call.targets.join(", ") };
}

const outcome = z.enum(EFFECT_OUTCOMES);
const recordedEffectView = effectView.extend({
  /** False if a dry run only recorded the effect. Otherwise `outcome` says how the attempt ended. */
  performed: z.boolean(),
  outcome: outcome.nullable(),
  error: messageView.nullable(),
  recipients: z.array(
    z.object({ address: z.string(), outcome: outcome.exclude(["partial"]), error: messageView.nullable() }),
  ),
  at: z.date(),
});

export const runView = runSummary.extend({
  risk,
  taskId: z.string().nullable(),
  /** Whether the run starts in its task's workspace. */
  workspace: z.boolean(),
  /** The deprecated skill that was requested, if `skill` is its replacement. */
  redirectedFrom: z.string().nullable(),
  /** When retention deleted the run's payloads. From then on `input` is empty, `result` is null, and there is no log or file. */
  prunedAt: z.date().nullable(),
  /** A sentence for the caller about a denial, a daily limit, a deprecation, steps that are missing, an effect that may be repeated, or pruning. */
  notice: messageView.nullable(),
  /** Null unless the run is queued. */
  waitingFor: waitingForView.nullable(),
  /** The requester's own, unverified text for the approver. `approval.reason` is the approver's. */
  reason: z.string().nullable(),
  input: jsonObjectView,
  adjustments: inputAdjustments,
  result: runResult.nullable(),
  fallback: fallbackUsed.nullable(),
  error: runErrorView.nullable(),
  /** Who cancelled the run, and why. `by` is null if Skillyard did. */
  cancellation: z.object({ by: z.string().nullable(), reason: messageView.nullable() }).nullable(),
  log: z.string(),
  attempts: z.number(),
  /** The tokens of its model calls, with those of its steps and fallbacks. */
  usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }),
  approval: z
    .object({
      digest: z.string(),
      summary: messageView.nullable(),
      preview: preview.extend({
        reason: messageView.nullable(),
        effects: z.array(previewedEffect.extend({ target })),
      }),
      beyondPreview: z.boolean(),
      expiresAt: z.date(),
      /** The policy's rule that applies, with who may approve. Null if the skill had no policy. */
      rule: appliedRule.nullable(),
      /** How many different people must approve. It is 0 if a rule allowed or denied the run. */
      approvalsNeeded: z.number(),
      /** Every person's decision, in every round. */
      decisions: z.array(runDecisionView),
      /** The outcome, and whose decision settled it. If a rule did, `decider` is null, and a denial has a `reason`. */
      decision: z.enum(["approve", "reject"]).nullable(),
      decider: personView.nullable(),
      /** Everyone who gave the approval, or the one who rejected the run. */
      deciders: z.array(personView),
      decidedAt: z.date().nullable(),
      reason: messageView.nullable(),
      /** The standing approval that approved the run. If its schedule has one that did not, `outside` says why. */
      standingId: z.string().nullable(),
      outside: messageView.nullable(),
    })
    .nullable(),
  effects: z.array(recordedEffectView),
  refusedCalls: z.array(callView.extend({ reason: messageView, inPreview: z.boolean(), at: z.date() })),
  inputFiles: z.array(fileView),
  artifacts: z.array(fileView),
  /** The files that its effects carry. A field's `file.sha256` names one. */
  attachments: z.array(fileView),
  steps: z.array(stepView),
  /** The ids of a chain's optional steps that gave no result. */
  missing: z.array(z.string()),
  /** For a repeat: the original run. */
  repeatOf: z.string().nullable(),
  resumedFrom: z.string().nullable(),
  resumedAs: z.string().nullable(),
});

export type RunSummary = z.output<typeof runSummary>;
export type RunView = z.output<typeof runView>;

export function toRunView(run: DetailedRun): z.input<typeof runView> {
  const { approval } = run;

  return {
    ...run,
    approval: approval && {
      ...approval,
      approvalsNeeded: approval.rule?.approvals ?? 1,
      decisions: run.decisions.map((each) =>
        run.lapsedDecisionIds?.has(each.id) ? { ...each, cleared: "lapsed" } : each,
      ),
      deciders: decidersOf(approval, run.decisions),
      preview: { ...approval.preview, effects: approval.preview.effects.map(withTarget) },
    },
    usage: { inputTokens: Number(run.inputTokens), outputTokens: Number(run.outputTokens) },
    previewing: run.kind === "preview",
    workspace: run.workspaceId !== null,
    skill: run.skillId,
    name: run.version.name,
    version: run.version.number,
    risk: effectiveRisk(run.version, run.version.skill),
    token: run.token?.name ?? null,
    resumedAs: run.resumedAs?.id ?? null,
    cancellation: run.status === "cancelled" ? { by: run.cancelledBy, reason: run.cancelReason } : null,
    notice: noticeOf(run),
    waitingFor: waitingForOf(run),
    effects: run.effects.map((row) => ({
      ...row,
      fields: undefined,
      ...withTarget(effectOf(row)),
      error: readMessage(row.error),
      recipients: recipientsOf(row),
    })),
    refusedCalls: run.refusedCalls.map((row) => withTarget({ ...row, reason: readMessage(row.reason) })),
    inputFiles: filesOf(run, "input"),
    artifacts: filesOf(run, "artifact"),
    attachments: filesOf(run, "attachment"),
  };
}

function filesOf(run: DetailedRun, kind: DetailedRun["files"][number]["kind"]): FileView[] {
  return run.files.filter((file) => file.kind === kind).map(toFileView);
}

export function toFileView({ id, runId, path, size, hash }: DetailedRun["files"][number]): FileView {
  return { name: path, size, sha256: hash, url: `/api/v1/runs/${runId}/files/${id}` };
}
