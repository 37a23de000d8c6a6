// Makes the paths that a script was written for work in its run's folders.

import type { SandboxFile } from "../artifacts";
import type { RunLog } from "../run-log";
import { findReachedCode } from "./named-paths";
import { moveWrittenFiles, provideOwnFiles, type RunFolders } from "./own-files";
import { providePrivateTmp } from "./private-tmp";

interface Script {
  /** As they were written to the skill's folder. */
  files: SandboxFile[];
  entrypoint: string;
  args: string[];
  /** The skill has no entrypoint, so its scripts were written for an ordinary shell. */
  isPlain: boolean;
  readable: string[];
}

interface ArrangedPaths {
  args: string[];
  environment: Record<string, string>;
  writable: string[];
  /** Call this once the run's processes have ended. Leaves only results in the working folder, and returns the output. */
  finish: (output: string) => Promise<string>;
}

export async function arrangePaths(script: Script, folders: RunFolders, log: RunLog): Promise<ArrangedPaths> {
  const { args, isPlain } = script;
  const sources = findReachedCode(script.files, script.entrypoint);
  const tmp = isPlain ? await providePrivateTmp({ ...script, sources }, folders) : null;
  const files = tmp?.files ?? script.files;
  const removeCopies = await provideOwnFiles({ ...script, files, sources }, folders);
  const startedAt = Date.now();
  return {
    args: tmp?.args ?? args,
    environment: tmp?.environment ?? {},
    writable: isPlain ? [folders.skillFolder] : [],
    async finish(output) {
      await removeCopies();
      if (isPlain) await moveWrittenFiles(files, startedAt, folders, log);
      return tmp ? tmp.finish(output) : output;
    },
  };
}
