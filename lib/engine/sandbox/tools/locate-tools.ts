// Finds the fonts and programs that this machine offers to skills, once, so that a run need not look.

import fs from "node:fs";
import path from "node:path";

import { uniq } from "es-toolkit";

import { type Message, msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { PROGRAM_FOLDERS } from "../jail/system-paths";
import { DOCUMENT_TOOLS, ORDINARY_WORDS } from "./document-tools";
import { privatePathFinder } from "./private-paths";
import { CPU_QUOTA_FILES, FONT_PATHS, LOCAL_PROGRAM_FOLDERS, TOOL_PATHS } from "./tool-paths";

/** All paths are real ones, so changing a link later changes no grant. */
export interface MachineTools {
  fonts: string[];
  cpuQuotaFiles: string[];
  /** The admin's paths, which every run may read. */
  addedPaths: string[];
  /** The programs and their data, which a run with `process.spawn` may read. */
  programPaths: string[];
  /** The folders on a run's PATH, in order. */
  programFolders: string[];
  /** Single programs by name, which come before those folders. */
  links: Map<string, string>;
  /** For each of the admin's paths that is left out, a sentence that says why. */
  ignored: Message[];
}

let latest: MachineTools | undefined;

export function machineTools(): MachineTools {
  return latest ?? locateTools(readSettings().home);
}

export function locateTools(dataFolder: string): MachineTools {
  const settings = readSettings();
  const findPrivatePath = privatePathFinder(dataFolder);
  const ignored: Message[] = [];
  const grantable = (location: string): string[] => {
    const real = realPathOf(location);
    return real && !findPrivatePath(real) ? [real] : [];
  };
  const isAccepted = (location: string) => {
    const real = realPathOf(location);
    const exposed = real && findPrivatePath(real);
    if (!real)
      ignored.push(
        msg(
          "added_path_missing",
          "{path} is ignored, because it doesn't exist or Skillyard can't access it.",
          { path: location },
        ),
      );
    if (exposed)
      ignored.push(
        msg("added_path_exposes", "{path} is ignored, because it would let skills read {exposed}.", {
          path: location,
          exposed,
        }),
      );
    return real && !exposed;
  };

  const added = settings.addedPrograms.filter(isAccepted);
  const addedFolders = added.filter((each) => fs.statSync(each).isDirectory());
  const programFolders = [...addedFolders.flatMap(grantable), ...PROGRAM_FOLDERS];
  const links = new Map(
    added.flatMap((each) => (addedFolders.includes(each) ? [] : [[path.basename(each), realPathOf(each)!]])),
  );

  const toolPaths: string[] = [];
  const elsewhere = [...LOCAL_PROGRAM_FOLDERS, ...listLibreOfficeFolders()];
  const withImageMagick = elsewhere.filter((folder) => fs.existsSync(`${folder}/mogrify`));
  for (const name of DOCUMENT_TOOLS.flatMap(({ programs }) => programs)) {
    const findIn = (folders: string[]) => folders.flatMap((folder) => grantable(path.join(folder, name)))[0];
    const onPath = links.get(name) ?? findIn(programFolders);
    const real = onPath ?? findIn(ORDINARY_WORDS.has(name) ? withImageMagick : elsewhere);
    if (!real) continue;
    if (!onPath) links.set(name, real);
    // A program in /usr/bin may be a link to anywhere, and LibreOffice needs the whole of its folder.
    const isLibreOffice = /\/(program|MacOS)\/soffice$/.test(real);
    toolPaths.push(isLibreOffice ? path.resolve(real, "../..") : real);
  }

  // These are always granted, and the self-test fails if they hold anything of ours.
  const system = PROGRAM_FOLDERS.flatMap((folder) => realPathOf(folder) ?? []);
  const programPaths = [...programFolders, ...links.values(), ...toolPaths, ...TOOL_PATHS];
  return (latest = {
    fonts: withoutNested(FONT_PATHS.flatMap(grantable)),
    cpuQuotaFiles: CPU_QUOTA_FILES.flatMap((file) => realPathOf(file) ?? []),
    addedPaths: settings.readablePaths.filter(isAccepted).flatMap(grantable),
    programPaths: withoutNested([...system, ...programPaths.flatMap(grantable)]),
    programFolders,
    links,
    ignored,
  });
}

/** LibreOffice's own installers put no `soffice` on the PATH. The newest comes first. */
function listLibreOfficeFolders(): string[] {
  if (process.platform === "darwin") return ["/Applications/LibreOffice.app/Contents/MacOS"];
  return listFolder("/opt")
    .filter((name) => /^libreoffice[\d.]*$/.test(name))
    .toSorted((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((name) => `/opt/${name}/program`);
}

/** Each path costs every run that is granted it a Landlock rule. */
function withoutNested(paths: string[]): string[] {
  return uniq(paths).filter((inner) => !paths.some((outer) => inner.startsWith(`${outer}/`)));
}

export function realPathOf(location: string): string | null {
  try {
    return fs.realpathSync.native(location);
  } catch {
    return null;
  }
}

export function listFolder(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}
