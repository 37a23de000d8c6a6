import path from "node:path";

import { connect } from "../api";
import { resolveSkillReference } from "../find-skill";
import { refuse } from "../wording";
import { LOCKFILE } from "./folders";
import { SkillsFolder } from "./records";

export function notInstalled(name: string | undefined, folders: string[]): Error {
  const files = folders.map((folder) => path.join(folder, LOCKFILE)).join(" or ");
  return refuse(
    "not_found",
    `${name ? `${name} is not` : "No skill is"} in ${files}. Name its folder with --agent, --dir or --global, or install one by its id.`,
  );
}

/** The IDs of the installed skills that the user means. Throws if a name matches none. */
export async function findInstalled(folders: string[], names: string[]): Promise<Set<string>> {
  const withVersion = names.find((given) => given.includes("@"));
  if (withVersion)
    throw refuse("invalid_input", `Only install takes a version. Try skillyard install ${withVersion}.`);
  const all = folders
    .map((folder) => new SkillsFolder(folder))
    .flatMap((folder) => [...folder.locked, ...folder.findUnlocked()]);
  const { slugify } = await import("@/lib/engine/bundle/naming/slug");
  const match = (given: string) =>
    all
      .filter(
        ([name, { skill }]) => given === name || given === skill || skill.endsWith(`/${slugify(given)}`),
      )
      .map(([, { skill }]) => skill);
  // A non-Latin name's slug may come from a folder or an older dictionary, so ask the server for its id.
  const toId = async (given: string) => resolveSkillReference(connect(), given);

  const ids = new Set<string>();
  for (const given of names) {
    const isPlain = match(given).length > 0 || /^[ -~]+$/.test(given);
    const found = match(isPlain ? given : await toId(given).catch(() => given));
    if (found.length === 0) throw notInstalled(given, folders);
    for (const id of found) ids.add(id);
  }
  return ids;
}

/** The IDs of the installed collections that the user means. Throws if a name matches none. */
export async function findInstalledCollections(folders: string[], names: string[]): Promise<string[]> {
  const installed = folders.flatMap((folder) => [...new SkillsFolder(folder).collections]);
  const { slugify } = await import("@/lib/engine/bundle/naming/slug");
  return names.map((given) => {
    const id = given.replace(/(?<=\/).*/, slugify);
    if (!installed.includes(id)) throw notInstalled(`The collection ${given}`, folders);
    return id;
  });
}
