// Before its first step, a chain pins every version that it may run, including those of nested chains.

import { stepSkillReference, type Step } from "@/lib/engine/bundle/manifest/chain";
import { stepInputErrors } from "@/lib/features/registry/shared/chain-rule";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { authorizeVisibleTo, chooseVersion } from "../shared/choose-version";
import { mayNeedApproval, startObstacle } from "../shared/start-rule";
import type { Pin, Pins } from "../shared/stored-fields";

interface PinRequest {
  version: StoredVersion;
  taskId?: string | null;
  depth?: number;
  /** Steps that a resumed chain will not run again. */
  done?: string[];
}

/** Refuses the chain at once if a required step can't run, so that it doesn't stop with its work half done. */
export async function pinStepVersions(
  tx: Db,
  requester: Person,
  { version, taskId, depth = 0, done = [] }: PinRequest,
): Promise<Pins> {
  const pins: Pins = {};
  const sizes = new Map<string, { steps: number; levels: number }>();

  async function pinSkill(reference: string, steps: Step[], ancestry: string[]) {
    const fits = async (canary: StoredVersion) =>
      steps.every((step) => stepInputErrors(step, canary).length === 0);
    const { version, pinned, ...redirection } = await chooseVersion(
      { skill: reference, taskId, fits },
      {
        tx,
        person: requester,
        authorize: authorizeVisibleTo(requester),
      },
    );
    const obstacle = await startObstacle(tx, requester, version, pinned);
    if (obstacle) throw obstacle;
    sizes.set(reference, await pinChain(version, ancestry));
    const { id: versionId, digest, skill } = version;
    return {
      versionId,
      digest,
      namespace: skill.namespace,
      isHighRisk: mayNeedApproval(version),
      ...redirection,
    };
  }

  async function pinChain(chain: StoredVersion, above: string[]) {
    const steps = manifestOf(chain).chain?.steps ?? [];
    const ancestry = [...above, chain.skillId];
    if (steps.length > 0 && above.includes(chain.skillId))
      throw new Refusal(
        "unavailable",
        msg("chain_cycle", "These chains run each other in a loop: {path}.", { path: ancestry.join(" → ") }),
      );
    const size = { steps: steps.length, levels: 0 };
    const mayNotRun = new Set<string | null>();
    for (const step of steps) {
      if (step.when.length > 0 || step.needs.some((name) => mayNotRun.has(name)))
        mayNotRun.add(step.id).add(step.group);
      const reference = stepSkillReference(step, chain.skill.namespace);
      const sameSkill = steps.filter(({ skill }) => skill === step.skill);
      const pin = (pins[reference] ??= await pinSkill(reference, sameSkill, ancestry).catch(toRefusedPin));
      const isRequired =
        !step.optional && !mayNotRun.has(step.id) && !(chain === version && done.includes(step.id));
      if ("refusal" in pin && isRequired)
        throw new Refusal(
          pin.refusal.code,
          msg("chain_step_cannot_run", "Step {step} of {skill} can't run. {cause}", {
            step: step.id,
            skill: chain.skillId,
            cause: pin.refusal.message,
          }),
        );
      const inner = sizes.get(reference) ?? { steps: 0, levels: 0 };
      size.levels = Math.max(size.levels, inner.levels + 1);
      if ((size.steps += inner.steps) > LIMITS.chainRuns)
        throw new Refusal(
          "unavailable",
          msg(
            "chain_too_many_steps",
            "{skill} has more than the limit of {limit} steps, including its nested chains.",
            { skill: chain.skillId, limit: LIMITS.chainRuns },
          ),
        );
    }
    if (depth + above.length + size.levels > LIMITS.redirects)
      throw new Refusal(
        "unavailable",
        msg("chain_too_deep", "Chains and fallbacks can be nested at most {limit} levels deep.", {
          limit: LIMITS.redirects,
        }),
      );
    return size;
  }

  await pinChain(version, []);
  return pins;
}

function toRefusedPin(error: unknown): Pin {
  const { code, reason } = asRefusal(error);
  return { refusal: { code, message: reason } };
}

export function hasHighRiskSteps(pins: Pins | null): boolean {
  return Object.values(pins ?? {}).some((pin) => "isHighRisk" in pin && pin.isHighRisk);
}
