import fs from "node:fs";
import path from "node:path";

import { contentDigest } from "@/lib/engine/bundle/content-digest";
import { portableName, toPortableFiles } from "@/lib/engine/bundle/portable";
import { receiveArchive } from "@/lib/engine/bundle/upload/archive";
import { listZip } from "@/lib/engine/bundle/upload/zip";
import { isLabel } from "@/lib/features/registry/shared/skill-id";
import { sha256 } from "@/lib/platform/digest";
import { withTempFolder } from "@/lib/platform/temp-folder";

import type { Api } from "../api";
import { pathOfSkill, readSkill, warningsOf } from "../find-skill";
import { refuse } from "../wording";
import { type FileToInstall, findChanges, placeFiles, removeIfEmpty } from "./place-files";
import { type LockEntry, readReceipt, removeReceipt, type SkillsFolder, writeReceipt } from "./records";

export interface InstallResult {
  skill: string;
  version: string;
  folder: string;
  status: "installed" | "updated" | "unchanged" | "removed";
  warnings: string[];
}

export type InstallRequest = Pick<LockEntry, "follows"> & { reference: string };

export async function installOne(
  api: Api,
  skills: SkillsFolder,
  wanted: InstallRequest,
  force = false,
): Promise<InstallResult> {
  const skill = await readSkill(api, wanted.reference);
  const { id, version, digest } = skill;
  const name = portableName(id);
  const target = path.join(skills.folder, name);
  const locked = skills.locked.get(name);
  if (locked && locked.skill !== id && !force)
    throw refuse("conflict", `${target} holds ${locked.skill}. Use --force to replace it.`);
  // A version never changes, so the lockfile is from another server or was edited.
  if (locked?.skill === id && locked.version === version && locked.digest !== digest)
    throw refuse(
      "digest_mismatch",
      `This server's ${id}@${version} is not the one in the lockfile. Nothing was written.`,
    );

  const receipt = readReceipt(target);
  const { edited, missing } =
    receipt?.digest === digest ? findChanges(target, receipt) : { edited: [], missing: ["all"] };
  const warnings = warningsOf(skill);
  const isInstalled = missing.length === 0 && !force;
  if (isInstalled && edited.length > 0)
    warnings.push(`Your changes to ${edited.join(", ")} in ${target} were kept. --force undoes them.`);
  if (!isInstalled) {
    if (skill.cannotInstall)
      throw refuse("unavailable", skill.status === "yanked" ? warnings.join(" ") : skill.cannotInstall);
    const { files, isRewritten } = toPortableFiles(
      { ...skill, skillId: id },
      await download(api, `${id}@${version}`, digest),
    );
    writeReceipt(target, {
      skill: id,
      version,
      digest,
      files: placeFiles(target, files, receipt?.files ?? {}, force),
    });
    if (isRewritten)
      warnings.push(`Its SKILL.md was written in the form that agents need, under the name ${name}.`);
    if (skill.risk === "high")
      warnings.push(`${id} is high risk. This copy runs outside the sandbox, with no approval.`);
  }
  if (isInstalled && wanted.follows && !isLabel(wanted.follows))
    warnings.push(`${id} is pinned to ${version}. To follow the live version, install it without one.`);
  skills.lock(name, { skill: id, follows: wanted.follows, version, digest });
  await api(`POST ${pathOfSkill(id)}/installs`);
  return {
    skill: id,
    version,
    folder: target,
    status: isInstalled ? "unchanged" : receipt && receipt.digest !== digest ? "updated" : "installed",
    warnings,
  };
}

export function removeOne(
  skills: SkillsFolder,
  name: string,
  { skill, version }: LockEntry,
  force = false,
): InstallResult {
  const target = path.join(skills.folder, name);
  placeFiles(target, [], readReceipt(target)?.files ?? {}, force);
  removeReceipt(target);
  removeIfEmpty(target);
  skills.lock(name, null);
  const warnings = fs.existsSync(target)
    ? [`${target} still has files that Skillyard did not put there.`]
    : [];
  return { skill, version, folder: target, status: "removed", warnings };
}

/** Downloads a version's files, and checks them against the digest. */
function download(api: Api, reference: string, digest: string): Promise<FileToInstall[]> {
  return withTempFolder(async (scratch) => {
    const { body } = await api<Response>(`GET ${pathOfSkill(reference)}/archive`, { isDownload: true });
    const archive = await receiveArchive(body!, reference, scratch);
    const files = [];
    for (const { path, executable, read } of await listZip(archive, reference)) {
      const bytes = await read();
      files.push({ path: path.slice(path.indexOf("/") + 1), executable, bytes, hash: sha256(bytes) });
    }
    if (contentDigest(files) !== digest)
      throw refuse(
        "digest_mismatch",
        `What the server sent for ${reference} doesn't have the digest ${digest}. Nothing was written.`,
      );
    return files;
  });
}
