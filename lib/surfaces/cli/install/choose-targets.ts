// Decides from the server's plan which versions a command puts in a folder. It changes nothing.

import type { Plan, PlannedVersion, PlanRequest } from "./plan";
import type { LockEntry, SkillsFolder } from "./records";

export type Goal =
  /** What the lockfile says, exactly. */
  | { kind: "restore" }
  | { kind: "add"; names: string[]; collections: string[] }
  /** `only` has the IDs of the skills that the user named. */
  | { kind: "update"; only: Set<string> | null; required: boolean };

export interface Target {
  version: PlannedVersion;
  /** Set if the user has just named the skill. */
  asked?: Pick<LockEntry, "follows">;
}

export function toPlanRequest(folder: SkillsFolder, goal: Goal): PlanRequest {
  const entries = [...folder.locked.values()];
  if (goal.kind === "restore")
    return {
      wanted: entries.map(({ skill, version }) => `${skill}@${version}`),
      collections: [],
      required: false,
    };
  const collections = [...folder.collections];
  if (goal.kind === "add")
    return { wanted: goal.names, collections: [...collections, ...goal.collections], required: false };
  const named = entries.filter(({ byName }) => byName !== false);
  const wanted = named.map(({ skill, follows }) => (follows ? `${skill}@${follows}` : skill));
  return { wanted, collections, required: goal.required };
}

/** The collections whose membership this command follows. */
export function collectionsFollowed({ collections }: Plan, goal: Goal): Plan["collections"] {
  if (goal.kind === "add") return collections.filter(({ askedAs }) => goal.collections.includes(askedAs!));
  return goal.kind === "update" && !goal.only ? collections : [];
}

/** What the command is about, by skill ID. A skill maps to null if the server offers no version of it. */
export function chooseTargets(folder: SkillsFolder, plan: Plan, goal: Goal): Map<string, Target | null> {
  const targets = new Map<string, Target | null>();
  const locked = new Map(Array.from(folder.locked.values(), (entry) => [entry.skill, entry]));
  const choose = (skill: string, version = plan.skills.get(skill), asked?: Target["asked"]) =>
    targets.set(skill, version ? { version, asked } : null);

  if (goal.kind === "restore") {
    for (const skill of locked.keys()) choose(skill);
    return targets;
  }
  for (const skill of collectionsFollowed(plan, goal).flatMap(({ members }) => members))
    if (!locked.has(skill) || locked.get(skill)!.byName === false) choose(skill);
  if (goal.kind === "add") {
    for (const [at, { skill }] of plan.wanted.entries())
      if (skill) choose(skill, undefined, { follows: goal.names[at]!.trim().split("@")[1] });
  } else {
    const wanted = folder.findWanted();
    for (const [name, entry] of folder.locked) {
      const { skill } = entry;
      if ((goal.only && !goal.only.has(skill)) || !(wanted.has(skill) || plan.skills.has(skill))) continue;
      const isRecalled = plan.recallOf(folder.receipts.get(name) ?? entry) !== undefined;
      choose(skill, plan.skills.get(skill) ?? (isRecalled ? plan.replacements.get(skill) : undefined));
    }
  }
  // The iterator also visits the needed skills that are added on the way.
  for (const target of targets.values())
    for (const need of target?.version.needs ?? [])
      if (!targets.has(need) && !locked.has(need))
        choose(need, plan.skills.get(need) ?? plan.replacements.get(need));
  return targets;
}
