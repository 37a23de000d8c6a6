import type { Step } from "@/lib/engine/bundle/manifest/chain";
import { resultTooLarge } from "@/lib/engine/sandbox/channel";
import { failure } from "@/lib/engine/sandbox/failure";
import { notify } from "@/lib/features/notifications/shared/notify";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { groupBy } from "@/lib/platform/group-by";
import { type Json, jsonSize, objectFrom } from "@/lib/platform/json/json";
import { readStored } from "@/lib/platform/json/stored-json";
import { LIMITS } from "@/lib/platform/limits";
import { listOf, type Message, msg } from "@/lib/platform/messages/message";
import { readMessage } from "@/lib/platform/messages/stored";

import { endRun, type RunEnding } from "../../lifecycle/end-run";
import { requesterAsRecipient } from "../../shared/requester";
import { toOutcome } from "../../shared/result";
import { runError } from "../../shared/stored-fields";
import { hasStepResult, isStepMissing, type StepRecord } from "../progress";
import { renderTemplates, StepInputError } from "./step-input";
import { type LockedChain, loadTemplateScope } from "./template-scope";

/** Ends a locked chain that has no pending step. `failedStep` is the step that stopped it, if any. */
export async function endChain(chain: LockedChain, failedStep: StepRecord | undefined): Promise<void> {
  const ending = failedStep ? outcomeOfStoppedChain(failedStep) : await outcomeOfFinishedChain(chain);
  if (!failedStep) await copyStepArtifacts(chain);
  await endRun(chain.tx, chain.run, { ...ending, notices: await noticesOfSteps(chain) });
  if (!ending.error) await notifyOfMissingSteps(chain);
}

/** A step's notices, such as a withheld file, apply to the chain's result too. */
async function noticesOfSteps({ tx, records }: LockedChain): Promise<Message[]> {
  const stepOf = new Map([...records.values()].filter(hasStepResult).map(({ runId, id }) => [runId!, id]));
  const runs = await tx.run.findMany({
    where: { id: { in: [...stepOf.keys()] }, notices: { isEmpty: false } },
    select: { id: true, notices: true },
    orderBy: { number: "asc" },
  });
  return runs.flatMap(({ id, notices }) =>
    notices.map((notice) =>
      msg("step_notice", "Step {step}: {notice}", { step: stepOf.get(id)!, notice: readMessage(notice) }),
    ),
  );
}

/** Nobody watches a scheduled run, and its `succeeded` status would hide the missing steps. */
async function notifyOfMissingSteps({ tx, run, records }: LockedChain): Promise<void> {
  const missing = [...records.values()].filter(isStepMissing).map(({ id }) => id);
  if (!run.scheduleId || missing.length === 0) return;
  await notify(tx, [requesterAsRecipient(run)], {
    namespace: run.namespace,
    title: msg("scheduled_run_missing_steps", "Your scheduled run of {skill} continued without {steps}", {
      skill: run.skillId,
      steps: listOf(missing),
    }),
    link: `/runs/${run.id}`,
  });
}

/** A chain whose step was rejected, expired or cancelled gets that status, and doesn't count as failed. */
function outcomeOfStoppedChain({ status, error }: StepRecord): RunEnding {
  const isDecided = status === "rejected" || status === "expired" || status === "cancelled";
  return { status: isDecided ? status : "failed", error: readStored(runError, error) };
}

async function outcomeOfFinishedChain(chain: LockedChain): Promise<RunEnding> {
  const { chain: definition, returns } = manifestOf(chain.run.version);
  let value: Json;
  try {
    value =
      definition!.output === null
        ? await defaultOutput(chain)
        : renderTemplates(definition!.output, "output", await loadTemplateScope(chain, definition!.output), {
            mustHaveValue: false,
          });
  } catch (error) {
    if (!(error instanceof StepInputError)) throw error;
    return { status: "failed", error: failure("invalid_output", error.reason) };
  }
  if (jsonSize(value) > LIMITS.runResultBytes) return { status: "failed", error: resultTooLarge() };
  const outcome = toOutcome({ value }, returns);
  const degradedStep = [...chain.records.values()].find(
    (each) => hasStepResult(each) && each.status === "degraded",
  );
  return degradedStep && !outcome.error
    ? {
        ...outcome,
        status: "degraded",
        error: failure(
          "step_degraded",
          msg(
            "step_used_fallback",
            "Step {step} failed, and the chain continued with its fallback's result.",
            { step: degradedStep.id },
          ),
        ),
      }
    : outcome;
}

/** The last step's result or, if several steps are last, their data by step id. */
async function defaultOutput(chain: LockedChain): Promise<Json> {
  const needed = new Set<string | null>(chain.steps.flatMap(({ needs }) => needs));
  const isLast = ({ id, group }: Step) => !needed.has(id) && !needed.has(group);
  const ids = chain.steps.filter(isLast).map(({ id }) => id);
  const { outputsOf: handedBy } = await loadTemplateScope(chain, null, ids);
  const [only, other] = ids.flatMap(handedBy);
  return other
    ? { status: "success", data: objectFrom(ids.map((id) => [id, handedBy(id)[0]!.data])) }
    : { status: "success", content: only!.content, data: only!.data };
}

/** Lists the steps' artifacts on the chain. Files with the same name go in folders named after their steps. */
async function copyStepArtifacts({ tx, run, steps, records }: LockedChain): Promise<void> {
  const withResults = steps.flatMap(({ id }) => records.get(id) ?? []).filter(hasStepResult);
  const stepOf = new Map(withResults.map(({ runId, id }) => [runId!, id]));
  const files = await tx.runFile.findMany({
    where: { runId: { in: [...stepOf.keys()] }, kind: "artifact" },
    orderBy: { id: "asc" },
  });
  const byName = groupBy(files, ({ path }) => path);
  await tx.runFile.createMany({
    data: files.map(({ runId, kind, path, hash, size }) => ({
      runId: run.id,
      kind,
      path: byName.get(path)!.length > 1 ? `${stepOf.get(runId)}/${path}` : path,
      hash,
      size,
    })),
  });
}
