import path from "node:path";

import { uniqBy } from "es-toolkit";

import { messageOf } from "@/lib/platform/errors/errors";

import { connect } from "../api";
import { output, print, replaceControlCharacters } from "../output";
import { refuse } from "../wording";
import type { Goal } from "./choose-targets";
import { findInstalled, notInstalled } from "./find-installed";
import { chooseFolders, describeFolder, type FolderOptions, hasLockfile } from "./folders";
import { withFolder } from "./lock-folder";
import { Results, toLines } from "./results";
import { syncFolder } from "./sync-folder";

export interface InstallOptions extends FolderOptions {
  force?: boolean;
  collection?: string[];
  auto?: boolean;
  required?: boolean;
}

/** With no names, installs the skills in the lockfiles. */
export async function install(names: string[], options: InstallOptions): Promise<void> {
  const { collection: collections = [] } = options;
  const malformed = collections.find((name) => !/^[^/]+\/[^/]+$/.test(name));
  if (malformed !== undefined)
    throw refuse("invalid_input", `${malformed} is not a collection's id. An id is like default/onboarding.`);
  const folders = chooseFolders(options);
  if (names.length + collections.length > 0)
    return syncAll(folders, () => ({ kind: "add", names, collections }), options);
  if (!folders.some(hasLockfile)) throw notInstalled(undefined, folders);
  return syncAll(folders, () => ({ kind: "restore" }), options);
}

export async function update(names: string[], options: InstallOptions): Promise<void> {
  if (options.auto && names.length > 0)
    throw refuse("invalid_input", "--auto updates every skill. Leave out the names.");
  if (options.auto) return updateAutomatically(options);
  const folders = chooseFolders(options);
  if (!folders.some(isUpdatable)) throw notInstalled(names[0], folders);
  const only = names.length > 0 ? await findInstalled(folders, names) : null;
  return syncAll(folders, (folder) => updateGoal(folder, options, only), options);
}

/** A required collection is one person's, so it never enters a project's lockfile. */
function updateGoal(
  folder: string,
  { required = true }: InstallOptions,
  only: Set<string> | null = null,
): Goal {
  return { kind: "update", only, required: required && !only && describeFolder(folder).isGlobal };
}

const isUpdatable = (folder: string) => hasLockfile(folder) || describeFolder(folder).isGlobal;

async function syncAll(folders: string[], goalFor: (folder: string) => Goal, { force }: InstallOptions) {
  const [api, results] = [connect(), new Results()];
  for (const each of folders)
    await withFolder(each, (folder) => syncFolder(api, folder, goalFor(each), results, force)).catch(
      (error: unknown) => {
        // What has already changed must still be told, most of all where a copy was moved.
        if (results.changes.length === 0) throw error;
        results.refuse(each, messageOf(error));
      },
    );
  results.print();
}

/** For an agent's start hook. It prints only changes, and no problem in one folder stops another or fails the command. */
async function updateAutomatically({ agent, required }: InstallOptions): Promise<void> {
  const chosen = [...chooseFolders({ agent }), ...chooseFolders({ agent, global: true })];
  const outcomes = await Promise.all(
    uniqBy(chosen.filter(isUpdatable), (folder) => path.resolve(folder)).map(async (each) => {
      const results = new Results();
      await withFolder(each, async (folder) =>
        syncFolder(connect(), folder, updateGoal(each, { required }), results),
      ).catch((error: unknown) => results.refuse(each, messageOf(error)));
      return results;
    }),
  );
  const changes = outcomes.flatMap((results) => results.changes);
  const errors = outcomes.flatMap((results) => results.errors);
  if (changes.length > 0 || output.json)
    print({ changed: changes.length > 0, changes, errors }, changes.map(toLines).join("\n"));
  if (!output.json) for (const error of errors) console.error(replaceControlCharacters(error));
}
