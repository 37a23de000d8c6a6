import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { stepSkillReference, type Step } from "@/lib/engine/bundle/manifest/chain";
import { templatesOf } from "@/lib/engine/bundle/manifest/read-chain";
import { failure, type FailureCode } from "@/lib/engine/sandbox/failure";
import { manifestOf, withSkill } from "@/lib/features/registry/shared/versions";
import { Refusal } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { type Message, msg } from "@/lib/platform/messages/message";

import { withTaskFiles } from "../../internal/run-files";
import { createRun, childRunFields, type RunRequest } from "../../lifecycle/create-run";
import { followRedirects } from "../../shared/choose-version";
import { runnerObstacle, versionObstacle } from "../../shared/start-rule";
import { toErrorColumns } from "../../shared/stored-fields";
import { auditScopeOf } from "../../shared/stored-run";
import type { StepRecord } from "../progress";
import { findNestedResume } from "../resume-request";
import { checkPreconditions, StepInputError, renderStepInput, shouldRunStep } from "./step-input";
import { findStepError } from "./step-records";
import { type LockedChain, loadTemplateScope, type TemplateScope } from "./template-scope";

export const skippedStep = ({ id }: Step): StepRecord => ({
  id,
  runId: null,
  status: null,
  ...toErrorColumns(null),
  late: false,
  dueAt: null,
});

/** Starts a step as an ordinary run of the chain's requester, or returns a record of why it was not started. */
export async function startStep(
  chain: LockedChain,
  step: Step,
  requester: Person | Refusal,
): Promise<StepRecord> {
  const { tx, run } = chain;
  const notStarted = (code: FailureCode, cause: Message): StepRecord => ({
    ...skippedStep(step),
    ...toErrorColumns(
      failure(
        code,
        msg("step_not_started", "Step {step} was not started. {cause}", { step: step.id, cause }),
      ),
    ),
  });
  try {
    const scope = await loadTemplateScope(chain, templatesOf(step), step.needs);
    if (!shouldRunStep(step, scope)) return skippedStep(step);
    if (requester instanceof Refusal) return notStarted("forbidden", requester.reason);
    const request = await buildStepRequest(chain, step, scope, requester);
    const { id, status, audit } = await createRun(tx, requester, request);
    await recordAudit(tx, requester, "runs.startStep", {
      ...audit,
      after: { ...audit.after, chain: run.id, step: step.id },
    });
    const record = { ...skippedStep(step), runId: id, status };
    // A policy can deny the step at once.
    return status === "rejected" ? { ...record, ...toErrorColumns(await findStepError(tx, record)) } : record;
  } catch (error) {
    if (error instanceof StepInputError) return notStarted(error.code, error.reason);
    if (!(error instanceof Refusal) || requester instanceof Refusal) throw error;
    await recordAudit(tx, requester, "runs.startStep", {
      ...auditScopeOf(run),
      refusal: error.code,
      after: { step: step.id },
    });
    if (error.code === "invalid_input" || error.code === "too_large")
      return notStarted(
        "invalid_handover",
        msg("step_input_invalid", "The step's input is not valid: {cause}", { cause: error.reason }),
      );
    return notStarted(error.code === "forbidden" ? "forbidden" : "unavailable", error.reason);
  }
}

async function buildStepRequest(
  { tx, run }: LockedChain,
  step: Step,
  scope: TemplateScope,
  requester: Person,
): Promise<RunRequest> {
  // Since the chain began, its version may have been yanked or its requester may have lost the right to run it.
  const obstacle = versionObstacle(run.version) ?? runnerObstacle(requester, run.version);
  if (obstacle) throw obstacle;
  const lineage = {
    ...childRunFields(run),
    trigger: "step" as const,
    stepId: step.id,
    pins: run.pins!,
    pinned: step.skill.includes("@"),
  };
  const resumption = run.resumedFrom && (await findNestedResume(tx, run.resumedFrom, step.id));
  if (resumption) return { ...resumption, ...lineage, pins: undefined };

  const pin = run.pins![stepSkillReference(step, run.namespace)]!;
  if ("refusal" in pin) throw new Refusal(pin.refusal.code, pin.refusal.message);
  checkPreconditions(step, scope);
  const version = await tx.version.findUniqueOrThrow({ where: { id: pin.versionId }, ...withSkill });
  const schema = pin.redirects[0]?.schema ?? manifestOf(version).inputSchema;
  const input = await withTaskFiles(tx, requester, run.taskId, schema, renderStepInput(step, schema, scope));
  refuseNulls(schema, input);
  return {
    ...lineage,
    version,
    redirectedFrom: pin.redirectedFrom,
    ...followRedirects(pin.redirects, input),
  };
}

/**
 * From a caller, null means that an optional field is left out. From an earlier step it means a missing value, which is
 * an error.
 */
function refuseNulls(schema: JsonObject, input: JsonObject): void {
  const omitted = prepareInput(schema, input).adjustments.find(({ change }) => change === "omitted");
  if (omitted)
    throw new StepInputError(
      msg("step_input_null", "input.{field}: The value is null.", { field: omitted.field }),
    );
}
