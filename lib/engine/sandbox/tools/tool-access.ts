import fs from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { INTERPRETER_NAMES, RUNTIME_FOLDER } from "../interpreters";
import { machineTools } from "./locate-tools";

interface Run {
  maySpawn: boolean;
  packages: { python?: string; npm?: string };
  homeFolder: string;
  /** The run's own folder of links to programs, which exists if it may start them. */
  programs: string;
}

/** What a run gets of the machine's programs and fonts. */
export async function grantTools({
  maySpawn,
  packages,
  homeFolder,
  programs,
}: Run): Promise<{ readable: string[]; environment: Record<string, string> }> {
  const { fonts, cpuQuotaFiles, addedPaths, programPaths, programFolders, links } = machineTools();
  // The machine's own npx needs the network, so the runtime's comes before it.
  const PATH = [programs, path.join(RUNTIME_FOLDER, "bin"), ...programFolders].join(":");
  const common = [...addedPaths, ...(packages.python ? cpuQuotaFiles : [])];
  if (!maySpawn) {
    // Only a program or a package can draw text.
    const readable = [...common, ...(packages.python || packages.npm ? fonts : [])];
    return { readable, environment: { PATH, ...(packages.python && { PYTHONPATH: packages.python }) } };
  }
  const linked = [...links].filter(([name]) => !Object.hasOwn(INTERPRETER_NAMES, name));
  await Promise.all(linked.map(([name, program]) => fs.symlink(program, path.join(programs, name))));
  return {
    readable: [...common, ...fonts, ...programPaths],
    environment: {
      PATH,
      PYTHONPATH: [packages.python, path.join(RUNTIME_FOLDER, "startup")].filter(Boolean).join(":"),
      // LibreOffice looks for its profile through /etc/passwd, and ignores HOME.
      UserInstallation: pathToFileURL(path.join(homeFolder, ".config/libreoffice/4")).href,
      // joblib would choose /dev/shm, which only looks writable.
      JOBLIB_TEMP_FOLDER: homeFolder,
      // git stops at a file of settings that it may not read.
      GIT_CONFIG_NOSYSTEM: "1",
    },
  };
}
