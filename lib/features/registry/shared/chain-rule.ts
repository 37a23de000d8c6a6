// Checks a chain's steps against the registry when the chain is published. Each run checks them again.

import { memoize } from "es-toolkit";

import { invalidSkill, problemInStep } from "@/lib/engine/bundle/invalid-skill";
import { type Chain, readFieldName, type Step, stepSkillReference } from "@/lib/engine/bundle/manifest/chain";
import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import { type FieldError, fieldsMessage, Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { listOf, type Message, msg, type Param, sentences } from "@/lib/platform/messages/message";

import { templateErrors } from "./input-mapping";
import { canSeeSkill } from "./skill-id";
import { manifestOf, type StoredSkill, type StoredVersion } from "./versions";

/** Errors in a step's input that would fail every run. An input that is a single template can't be checked in advance. */
export function stepInputErrors({ input }: Step, version: Pick<StoredVersion, "manifest">): FieldError[] {
  if (typeof input === "string") return [];
  const fields = Object.entries(input).map(
    ([written, value]) => [readFieldName(written).name, value] as const,
  );
  return templateErrors(Object.fromEntries(fields), manifestOf(version).inputSchema, "step");
}

interface StepVersion {
  manifest: string;
  skill: Pick<StoredSkill, "namespace" | "replacementId">;
}

export async function chainObstacle(
  findVersion: (reference: string) => Promise<StepVersion | null>,
  chain: Chain,
  { id, namespace }: { id: string; namespace: string },
  publisher: Person | null,
): Promise<Refusal | null> {
  const isVisible = (skill: string) => !publisher || canSeeSkill(publisher, skill);
  const find = memoize(findVersion);

  const visited = new Set<string>();
  async function findCycle(reference: string): Promise<Param[] | null> {
    const [skillId = "", selector] = reference.split("@");
    if (skillId === id) return [id];
    if (visited.has(reference)) return null;
    visited.add(reference);
    const version = await find(reference);
    if (!version) return null;
    const { replacementId, namespace } = version.skill;
    const steps = manifestOf(version).chain?.steps.map((step) => stepSkillReference(step, namespace)) ?? [];
    for (const next of replacementId && !selector ? [replacementId] : steps) {
      const cycle = await findCycle(next);
      if (cycle) return [isVisible(skillId) ? skillId : msg("chain_hidden_skill", "another skill"), ...cycle];
    }
    return null;
  }

  async function problemOf(step: Step): Promise<Message | null> {
    const reference = stepSkillReference(step, namespace);
    const version = isVisible(reference) ? await find(reference) : null;
    const cycle = isVisible(reference) && (await findCycle(reference));
    if (cycle)
      return msg("chain_skill_cycle", "These skills would run each other in a cycle: {cycle}.", {
        cycle: listOf([id, ...cycle]),
      });
    if (!version)
      return msg(
        "chain_skill_missing",
        "The skill {skill} was not found. Publish it first, or in the same upload.",
        { skill: reference },
      );
    if (!isRunnable(manifestOf(version)))
      return msg("chain_skill_not_runnable", "{skill} has only instructions and can't be run.", {
        skill: reference,
      });
    const errors = stepInputErrors(step, version);
    return errors.length > 0 ? fieldsMessage(errors) : null;
  }

  const problems: Message[] = [];
  for (const step of chain.steps) {
    const problem = await problemOf(step);
    if (problem) problems.push(problemInStep(step.id, problem));
  }
  return problems[0] ? invalidSkill(sentences(problems[0], ...problems.slice(1, 10))) : null;
}
