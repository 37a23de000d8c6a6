import fs from "node:fs";

import { asRefusal } from "@/lib/platform/errors/errors";

import { connect } from "../api";
import { refuse } from "../wording";
import type { InstallOptions } from "./commands";
import { removeInstalledFiles } from "./copies";
import { findInstalled, findInstalledCollections } from "./find-installed";
import { chooseFolders } from "./folders";
import { reportHoldings } from "./holdings";
import { withFolder } from "./lock-folder";
import type { ExactVersion, SkillsFolder } from "./records";
import { type InstallResult, Results } from "./results";
import { removeCopy } from "./sync-folder";

/** Works without a server. */
export async function uninstall(names: string[], options: InstallOptions): Promise<void> {
  if (names.length === 0 && !options.collection)
    throw refuse("invalid_input", "Name a skill, or a collection with --collection.");
  const folders = chooseFolders(options);
  const ids = await findInstalled(folders, names);
  const collections = await findInstalledCollections(folders, options.collection ?? []);
  const results = new Results();
  for (const each of folders)
    await withFolder(each, async (folder) => {
      const wantedBefore = folder.findWanted();
      const chosen = [...folder.locked, ...folder.findUnlocked()].filter(([, { skill }]) => ids.has(skill));
      const byName = new Map(Array.from(folder.locked, ([name, entry]) => [name, entry.byName]));
      for (const id of collections) folder.collections.delete(id);
      for (const entry of folder.locked.values()) {
        entry.collections = entry.collections?.filter((id) => !collections.includes(id));
        if (ids.has(entry.skill)) entry.byName = false;
      }

      const stillWanted = folder.findWanted();
      for (const [name, copy] of chosen) {
        const entry = folder.locked.get(name);
        if (entry && stillWanted.has(copy.skill) && !options.force) {
          results.refuse(copy.skill, explainWhyWanted(folder, copy.skill, entry.collections));
          continue;
        }
        try {
          results.add(removeNamed(folder, name, copy, options.force));
        } catch (error) {
          if (entry) entry.byName = byName.get(name);
          results.refuse(copy.skill, asRefusal(error).message);
        }
      }
      const wanted = folder.findWanted();
      for (const [name, entry] of folder.locked)
        if (wantedBefore.has(entry.skill) && !wanted.has(entry.skill))
          results.add(removeCopy(folder, name, entry));
      folder.save();
      await reportHoldings(connect, folder);
    });
  results.print();
}

function explainWhyWanted(folder: SkillsFolder, skill: string, [collection]: string[] = []): string {
  if (collection)
    return `It stays while it is in the collection ${collection}. To remove that, run skillyard uninstall --collection ${collection}.`;
  const needing = [...folder.locked.values()].find(({ needs }) => needs?.includes(skill))!;
  return `It stays while ${needing.skill} needs it.`;
}

function removeNamed(
  folder: SkillsFolder,
  name: string,
  { skill, version }: ExactVersion,
  force = false,
): InstallResult {
  const target = folder.pathOf(name);
  removeInstalledFiles(folder, name, force);
  folder.locked.delete(name);
  const warnings = fs.existsSync(target)
    ? [`${target} still has files that Skillyard did not put there.`]
    : [];
  return { skill, version, folder: target, status: "removed", warnings };
}
