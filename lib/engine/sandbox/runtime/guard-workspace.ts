// Inside the jail: loaded by every Node of a run in a workspace, since another skill may have left modules there.
// A folder of NODE_PATH or `module.paths` that leads into the working folder is searched in the skill's own instead.

import Module from "node:module";
import path from "node:path";

type FindPath = (request: string, folders: string[] | null, ...rest: unknown[]) => string | false;

const { SKILLYARD_WORKSPACE: workFolder, SKILLYARD_SKILL_FOLDER: skillFolder } = process.env;
const loader = Module as unknown as Record<"_findPath", FindPath>;
const { _findPath: findPath } = loader;

function redirect(folder: string): string {
  const full = path.resolve(folder);
  if (!`${full}/`.startsWith(`${workFolder}/`)) return folder;
  const inside = full.slice(workFolder!.length);
  // A workspace keeps no node_modules, so this run has made it.
  return inside.split("/").includes("node_modules") ? folder : `${skillFolder}${inside}`;
}

const findGuarded: FindPath = (request, folders, ...rest) => {
  const namesFile = /^\.\.?(\/|$)/.test(request);
  return findPath(request, namesFile || !folders ? folders : folders.map(redirect), ...rest);
};
Object.assign(loader, { _findPath: findGuarded });
