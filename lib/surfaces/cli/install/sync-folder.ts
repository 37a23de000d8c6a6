// Brings one folder in line with a command's goal: one request to plan, one to download, and one to report changes.

import { union } from "es-toolkit";

import type { Api } from "../api";
import { chooseTargets, collectionsFollowed, type Goal, toPlanRequest } from "./choose-targets";
import { discardCopy } from "./copies";
import { reportHoldings } from "./holdings";
import { type FolderWork, installTargets } from "./install-targets";
import { findChanges } from "./place-files";
import { requestPlan } from "./plan";
import { type ExactVersion, isSameVersion, type SkillsFolder } from "./records";
import type { InstallResult, Results } from "./results";

export async function syncFolder(
  api: Api,
  folder: SkillsFolder,
  goal: Goal,
  results: Results,
  force = false,
): Promise<void> {
  const plan = await requestPlan(api, folder, toPlanRequest(folder, goal));
  const work = { api, folder, plan, results, force };
  const changesBefore = results.changes.length;
  reportUnknownNames(work, goal);

  followCollections(work, goal);
  const targets = chooseTargets(folder, plan, goal);
  // Removals come first, so that they don't wait on a download, and so that a new skill can take a freed name.
  if (goal.kind === "update") removeRecalled(work, (skill) => !goal.only || goal.only.has(skill), targets);
  if (goal.kind !== "restore") removeUnwanted(work, targets);
  try {
    await installTargets(
      work,
      [...targets.values()].filter((each) => each !== null),
      goal.kind === "restore",
    );
  } finally {
    followCollections(work, goal);
  }
  if (goal.kind !== "restore") removeUnwanted(work, targets);

  const reported = new Set(results.changes.slice(changesBefore).map(({ skill }) => skill));
  for (const [skill, target] of targets)
    if (!target && !reported.has(skill)) reportLeftOut(work, goal, skill);
  if (goal.kind !== "add")
    for (const [, { skill }] of folder.findUnlocked())
      results.warnings.push(
        `${skill} is in ${folder.folder} and not in its lockfile. Uninstall it, or install it again.`,
      );
  folder.save();
  if (reported.size > 0) await reportHoldings(() => api, folder);
}

function reportUnknownNames({ folder, plan, results }: FolderWork, goal: Goal): void {
  const found = new Set(plan.collections.flatMap(({ id, askedAs }) => [id, askedAs]));
  if (goal.kind === "add") {
    for (const [at, { problem }] of plan.wanted.entries())
      if (problem) results.refuse(goal.names[at]!, problem);
    for (const name of goal.collections)
      if (!found.has(name)) results.refuse(name, `The collection ${name} was not found.`);
  } else if (goal.kind === "update")
    for (const id of folder.collections)
      if (!found.has(id))
        results.warnings.push(
          `The collection ${id} was not found, so its skills were kept. To remove them, run skillyard uninstall --collection ${id}.`,
        );
}

/** Records which collections each locked skill is in. */
function followCollections({ folder, plan }: FolderWork, goal: Goal): void {
  for (const { id, members } of collectionsFollowed(plan, goal)) {
    folder.collections.add(id);
    const isMember = new Set(members);
    for (const [name, entry] of folder.locked) {
      if (isMember.has(entry.skill)) entry.collections = union(entry.collections ?? [], [id]);
      // A member that the user may no longer see is missing from the list too, and has not left.
      else if (plan.isFromHere(folder.receipts.get(name) ?? entry))
        entry.collections = entry.collections?.filter((each) => each !== id);
    }
  }
}

/** Removes a copy and its entry in the lockfile. Local changes are moved aside. */
export function removeCopy(
  folder: SkillsFolder,
  name: string,
  { skill, version }: ExactVersion,
): InstallResult {
  const movedTo = discardCopy(folder, name);
  if (folder.locked.get(name)?.skill === skill) folder.locked.delete(name);
  return { skill, version, folder: folder.pathOf(name), status: "removed", movedTo, warnings: [] };
}

/** Removes the recalled copies that nothing will replace. */
function removeRecalled(
  { folder, plan, results }: FolderWork,
  isChosen: (skill: string) => boolean,
  targets: ReturnType<typeof chooseTargets>,
): void {
  for (const [name, copy] of new Map<string, ExactVersion>([...folder.locked, ...folder.receipts])) {
    const recalled = plan.recallOf(copy);
    if (recalled && isChosen(copy.skill) && targets.get(copy.skill)?.version.folder !== name)
      results.add({ ...removeCopy(folder, name, copy), recalled });
  }
}

/** Removes the skills that came with a collection or another skill, and no longer do. */
function removeUnwanted(
  { folder, plan, results }: FolderWork,
  targets: ReturnType<typeof chooseTargets>,
): void {
  const wanted = folder.findWanted();
  for (const [name, entry] of folder.locked) {
    const { skill } = entry;
    if (wanted.has(skill) || targets.get(skill) || plan.skills.has(skill)) continue;
    if (plan.isFromHere(folder.receipts.get(name) ?? entry)) results.add(removeCopy(folder, name, entry));
  }
}

/** The server offers no version of this skill. A copy that is already here stays. */
function reportLeftOut({ folder, plan, results }: FolderWork, goal: Goal, skill: string): void {
  const [name, entry] = [...folder.locked].find(([, each]) => each.skill === skill) ?? [];
  const askedAt = goal.kind === "add" ? plan.wanted.findLastIndex((each) => each.skill === skill) : -1;
  const askedFor = goal.kind === "add" ? goal.names[askedAt]?.split("@")[1] : undefined;
  const receipt = folder.receipts.get(name ?? "");
  const recalled = plan.recallOf(receipt ?? entry);
  const reason = plan.leftOut.get(skill);
  if (!name || !entry) {
    if (askedAt >= 0) return results.refuse(skill, reason!);
    const needer = [...plan.skills.values()].find(({ needs }) => needs.includes(skill));
    const subject = needer ? `${needer.skill} needs a skill that` : skill;
    results.warnings.push(`${subject} was not installed. ${reason ?? ""}`.trim());
    return;
  }

  const advice = "Run skillyard update to replace or remove it.";
  const isInPlace =
    isSameVersion(receipt, entry) && findChanges(folder.pathOf(name), receipt!).missing.length === 0;
  const isAsked = !askedFor || askedFor === entry.version;
  // The user can't put right a skill that only came with another, so losing sight of it fails no command.
  const wasBrought = entry.byName === false && askedAt < 0;
  if (isInPlace && isAsked && (plan.has(entry) || !reason || wasBrought)) {
    const warnings = recalled ? [`${recalled} (${advice})`] : reason ? [`${reason} Your copy was kept.`] : [];
    results.add({
      skill,
      version: entry.version,
      folder: folder.pathOf(name),
      status: "unchanged",
      warnings,
    });
  } else if (recalled && isAsked) results.refuse(skill, `${recalled} (${advice})`);
  else results.refuse(skill, reason ?? "Its files are missing. Run skillyard install.");
}
