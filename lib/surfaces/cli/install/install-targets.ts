// Puts the chosen versions in a folder, with one download for all that are missing.

import { setImmediate } from "node:timers/promises";

import { asRefusal } from "@/lib/platform/errors/errors";

import type { Api } from "../api";
import { showProgress } from "../output";
import type { Target } from "./choose-targets";
import { discardCopy, writeCopy } from "./copies";
import { type Download, downloadVersions } from "./download";
import { findChanges } from "./place-files";
import type { Plan, PlannedVersion } from "./plan";
import { isSameVersion, referenceOf, type SkillsFolder } from "./records";
import type { InstallResult, Results } from "./results";

export interface FolderWork {
  api: Api;
  folder: SkillsFolder;
  plan: Plan;
  results: Results;
  force: boolean;
}

const isNumber = (selector: string | undefined) => /^v?\d/i.test(selector ?? "");

/** With `isExact`, the lockfile stays as it is. */
export async function installTargets(work: FolderWork, targets: Target[], isExact: boolean): Promise<void> {
  const { api, folder, results, force } = work;
  const finish = (target: Target, result: InstallResult) => {
    if (!isExact) lock(folder, target, result);
    results.add(result);
  };

  const missing: Target[] = [];
  const claimed = new Map<string, string>();
  for (const target of targets) {
    const { version } = target;
    const obstacle = findObstacle(work, target, claimed.get(version.folder));
    if (obstacle) {
      results.refuse(version.skill, obstacle);
      continue;
    }
    claimed.set(version.folder, version.skill);
    const receipt = folder.receipts.get(version.folder);
    const changes =
      !force && isSameVersion(receipt, version) && findChanges(folder.pathOf(version.folder), receipt!);
    if (changes && changes.missing.length === 0)
      finish(target, describeKept(folder, version, changes.edited));
    else missing.push(target);
    // Hashing many skills takes a while, and a timer must keep the folder's lock fresh.
    if (changes) await setImmediate();
  }
  if (missing.length === 0) return;

  let done = 0;
  for await (const download of downloadVersions(
    api,
    missing.map(({ version }) => version),
  )) {
    const target = missing[done++]!;
    const { skill, digest } = target.version;
    try {
      if (download) finish(target, place(work, target.version, download));
      else
        results.refuse(
          skill,
          `What the server sent for ${referenceOf(target.version)} doesn't have the digest ${digest}. Nothing was written.`,
        );
    } catch (error) {
      results.refuse(skill, asRefusal(error).message);
    }
    showProgress("Installing", done, missing.length);
  }
}

function findObstacle({ folder, plan, force }: FolderWork, { version, asked }: Target, claimant?: string) {
  const locked = folder.locked.get(version.folder);
  const where = folder.pathOf(version.folder);
  if (claimant) return `${where} holds ${claimant}. Install one of them in another folder.`;
  if (!locked) return null;
  if (locked.skill !== version.skill)
    return force ? null : `${where} holds ${locked.skill}. Use --force to replace it.`;
  // A version never changes, so the lockfile is from another server or was edited.
  if (locked.version === version.version && locked.digest !== version.digest)
    return `This server's ${referenceOf(version)} is not the one in the lockfile. Nothing was written.`;
  return plan.has(locked) || asked || force
    ? null
    : `This server doesn't have the lockfile's ${referenceOf(locked)}. Check the server, or use --force to get its ${version.version}.`;
}

function describe(
  folder: SkillsFolder,
  planned: PlannedVersion,
  status: InstallResult["status"],
): InstallResult {
  const { skill, version, deprecated, replacement } = planned;
  const warnings = deprecated ? [`${skill} is deprecated${replacement ? `. Use ${replacement}` : ""}.`] : [];
  return { skill, version, folder: folder.pathOf(planned.folder), status, warnings };
}

function describeKept(folder: SkillsFolder, version: PlannedVersion, edited: string[]): InstallResult {
  const result = describe(folder, version, "unchanged");
  if (edited.length > 0)
    result.warnings.push(
      `Your changes to ${edited.join(", ")} in ${result.folder} were kept. --force undoes them.`,
    );
  return result;
}

function place(
  { folder, plan, force }: FolderWork,
  version: PlannedVersion,
  download: Download,
): InstallResult {
  const { skill, folder: name } = version;
  const before = folder.receipts.get(name);
  const result = describe(
    folder,
    version,
    before && before.digest !== version.digest ? "updated" : "installed",
  );
  result.recalled = plan.recallOf(before ?? folder.locked.get(name));
  if (result.recalled) result.movedTo = discardCopy(folder, name);
  writeCopy(folder, name, version, download.files, force);
  if (download.isRewritten)
    result.warnings.push(`Its SKILL.md was written in the form that agents need, under the name ${name}.`);
  if (version.risk === "high")
    result.warnings.push(`${skill} is high risk. This copy runs outside the sandbox, with no approval.`);
  return result;
}

function lock(
  folder: SkillsFolder,
  { version: planned, asked }: Target,
  { status, warnings }: InstallResult,
): void {
  const { skill, version, digest, needs } = planned;
  const before = folder.locked.get(planned.folder);
  const kept = before?.skill === skill ? before : { byName: false as const, follows: undefined };
  const entry = { ...kept, skill, version, digest, needs, ...(asked && { ...asked, byName: undefined }) };
  if (isNumber(entry.follows) && entry.follows!.replace(/^v/i, "") !== version) {
    warnings.push(
      `${skill} was pinned to ${entry.follows}, which is recalled. It is now pinned to ${version}.`,
    );
    entry.follows = version;
  } else if (isNumber(entry.follows) && status === "unchanged")
    warnings.push(`${skill} is pinned to ${version}. To follow the live version, install it without one.`);
  folder.locked.set(planned.folder, entry);
}
