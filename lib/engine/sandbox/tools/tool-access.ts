import fs from "node:fs";
import { pathToFileURL } from "node:url";

import { once } from "es-toolkit/function";

import { PROGRAM_FOLDERS } from "../jail/system-paths";
import { FONT_PATHS, TOOL_PATHS } from "./tool-paths";

interface ToolAccess {
  readable: string[];
  programFolders: string[];
  environment: Record<string, string>;
}

const installed = once(() => ({
  fonts: FONT_PATHS.filter((each) => fs.existsSync(each)),
  tools: TOOL_PATHS.filter((each) => fs.existsSync(each)),
}));

/** What a run gets of the machine's programs and fonts. Only a program or a package can draw text. */
export function toolAccess(run: { maySpawn: boolean; hasPackages: boolean; homeFolder: string }): ToolAccess {
  if (!run.maySpawn)
    return {
      readable: run.hasPackages ? installed().fonts : [],
      programFolders: PROGRAM_FOLDERS,
      environment: {},
    };
  return {
    readable: [...PROGRAM_FOLDERS, ...installed().fonts, ...installed().tools],
    programFolders: PROGRAM_FOLDERS,
    // LibreOffice looks for its profile through /etc/passwd, and ignores HOME.
    environment: { UserInstallation: pathToFileURL(`${run.homeFolder}/.config/libreoffice/4`).href },
  };
}
