import path from "node:path";

import { slugify } from "@/lib/engine/bundle/naming/slug";
import { asRefusal } from "@/lib/platform/errors/errors";

import { connect } from "../api";
import { resolveSkillReference } from "../find-skill";
import { print, replaceControlCharacters, showProgress } from "../output";
import { refuse } from "../wording";
import { chooseFolders, type FolderOptions, LOCKFILE } from "./folders";
import { installOne, type InstallResult, removeOne } from "./install-one";
import { type LockEntry, SkillsFolder } from "./records";

interface InstallOptions extends FolderOptions {
  force?: boolean;
}

type SkillAction = { skill: string; work: () => Promise<InstallResult> };

const openFolders = (options: FolderOptions) => chooseFolders(options).map((each) => new SkillsFolder(each));

/** With no names, installs the skills in the lockfiles. */
export function install(names: string[], options: InstallOptions): Promise<void> {
  const api = connect();
  if (names.length === 0)
    return forEachLocked([], options, (folder, { skill, follows, version }) =>
      installOne(api, folder, { reference: `${skill}@${version}`, follows }, options.force),
    );
  const installNamed = async (folder: SkillsFolder, skill: string) => {
    const request = { reference: await resolveSkillReference(api, skill), follows: skill.split("@")[1] };
    return installOne(api, folder, request, options.force);
  };
  const actions = openFolders(options).flatMap((folder) =>
    names.map((skill) => ({ skill, work: () => installNamed(folder, skill) })),
  );
  return runActions(actions);
}

export function update(names: string[], options: InstallOptions): Promise<void> {
  const api = connect();
  return forEachLocked(names, options, (folder, { skill, follows }) =>
    installOne(api, folder, { reference: follows ? `${skill}@${follows}` : skill, follows }, options.force),
  );
}

export function uninstall(names: string[], options: InstallOptions): Promise<void> {
  return forEachLocked(names, options, async (folder, locked, name) =>
    removeOne(folder, name, locked, options.force),
  );
}

async function forEachLocked(
  names: string[],
  options: InstallOptions,
  work: (folder: SkillsFolder, locked: LockEntry, name: string) => Promise<InstallResult>,
): Promise<void> {
  const folders = openFolders(options);
  const all = folders.flatMap((folder) => [
    ...Array.from(folder.locked, ([name, locked]) => ({ folder, name, locked })),
    ...folder.findUnlocked().flatMap(([name, locked]) => {
      if (names.length > 0) return [{ folder, name, locked }];
      console.error(
        `Warning: ${locked.skill} is in ${folder.folder} and not in its lockfile. Uninstall it, or install it again.`,
      );
      return [];
    }),
  ]);
  const matchesName = ({ name, locked }: (typeof all)[0], given: string) =>
    given === name || given === locked.skill || locked.skill.endsWith(`/${slugify(given)}`);
  const withVersion = names.find((given) => given.includes("@"));
  if (withVersion)
    throw refuse("invalid_input", `Only install takes a version. Try skillyard install ${withVersion}.`);
  const isLocked = (given: string) => all.some((entry) => matchesName(entry, given));
  // A non-Latin name's slug may come from a folder or an older dictionary, so ask the server for its id.
  const toId = async (given: string) => resolveSkillReference(connect(), given);
  const wanted = await Promise.all(
    names.map(async (given) =>
      isLocked(given) || /^[ -~]+$/.test(given) ? given : toId(given).catch(() => given),
    ),
  );
  const unknown = wanted.find((given) => !isLocked(given));
  if (unknown || all.length === 0) {
    const files = folders.map(({ folder }) => path.join(folder, LOCKFILE)).join(" or ");
    throw refuse(
      "not_found",
      `${unknown ?? "No skill"} is ${unknown ? "not " : ""}in ${files}. Name its folder with --agent, --dir or --global, or install one by its id.`,
    );
  }
  const chosen = all.filter(
    (entry) => names.length === 0 || wanted.some((given) => matchesName(entry, given)),
  );
  return runActions(
    chosen.map(({ folder, name, locked }) => ({
      skill: locked.skill,
      work: () => work(folder, locked, name),
    })),
  );
}

/** A refused skill doesn't stop the others. */
async function runActions(actions: SkillAction[]): Promise<void> {
  const results: (InstallResult | { skill: string; error: string })[] = [];
  for (const { skill, work } of actions) {
    results.push(await work().catch((error: unknown) => ({ skill, error: asRefusal(error).message })));
    showProgress("Working on", results.length, actions.length);
  }
  const lines = results.map((result) =>
    "error" in result
      ? `${"refused".padEnd(10)} ${result.skill}: ${result.error}`
      : `${result.status.padEnd(10)} ${result.skill}@${result.version}  ${result.folder}`,
  );
  print(results, lines.join("\n"));
  for (const warning of new Set(results.flatMap((result) => ("warnings" in result ? result.warnings : []))))
    console.error(replaceControlCharacters(`Warning: ${warning}`));
  if (results.some((result) => "error" in result)) process.exitCode = 1;
}
