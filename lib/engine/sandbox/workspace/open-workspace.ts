// Starts a run in a task's workspace. What the run leaves is returned as changes, for the caller to store.

import { partition } from "es-toolkit";

import { msg } from "@/lib/platform/messages/message";

import type { RunFile, WorkFile } from "../artifacts";
import { locateInterpreter } from "../interpreters";
import type { RunLog } from "../run-log";
import { leftUncovered } from "./lay-over";
import { plantedFileTest } from "./planted-files";

const MAX_NAMED_FILES = 5;

export interface WorkspaceEntry extends WorkFile {
  /** Left by a run of another skill. */
  isForeign: boolean;
}

interface WorkspaceRun {
  files: RunFile[];
  executor: { file: string };
  inputFiles?: WorkFile[];
  maySpawn: boolean;
  log: RunLog;
}

export interface OpenedWorkspace {
  /** The workspace's entries that the run may see. */
  visible: WorkFile[];
  /** What the working folder starts with: those entries, with the input files laid over them. */
  placed: WorkFile[];
}

export async function openWorkspace(
  entries: WorkspaceEntry[],
  { files, executor, inputFiles = [], maySpawn, log }: WorkspaceRun,
): Promise<OpenedWorkspace> {
  const python = maySpawn ? await locateInterpreter("python").catch(() => null) : null;
  const couldBePlanted = plantedFileTest(
    files.map(({ path }) => path),
    executor.file,
    python?.standardModules,
  );
  const [hidden, visible] = partition(entries, ({ path, isForeign }) => isForeign && couldBePlanted(path));
  const names = leftUncovered(hidden, inputFiles).map(({ path }) => JSON.stringify(path.slice(0, 200)));
  if (names.length > 0) {
    const list = [...names.slice(0, MAX_NAMED_FILES), ...(names.length > MAX_NAMED_FILES ? ["…"] : [])].join(
      ", ",
    );
    log.notice(
      msg(
        "workspace_files_withheld",
        "Another skill left files in the workspace that could be loaded as code or settings, so they were withheld from this run: {files}. To use one, send it as an input file.",
        { files: list },
      ),
    );
  }
  return { visible, placed: [...leftUncovered(visible, inputFiles), ...inputFiles] };
}
