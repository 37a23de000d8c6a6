import { attempt } from "es-toolkit";

import { NPM_LOCK_FILES } from "@/lib/engine/packages/npm-lock";
import { PYTHON_LOCK_FILES } from "@/lib/engine/packages/python-locks";
import { readLockFile } from "@/lib/engine/packages/skill-lists";
import { msg } from "@/lib/platform/messages/message";

import type { Bundle } from "../read-bundle";
import { ancestorFolders, baseName, parentFolder } from "../upload/paths";
import type { Finding } from "./finding";
import { report, wholeFile } from "./text-file";

/** Each takes a while to parse, and a run reports any further one. */
const MAX_LOCKS_READ = 4;

/** Reports the locks beside or above a script that would be ignored, or would fail its installation. */
export function checkLocks({ files, manifest: { executor, scripts } }: Bundle): Finding[] {
  if (!executor) return [];
  const folders = new Set([executor.file, ...scripts].flatMap(ancestorFolders));
  const locks = files.filter(
    ({ path }) =>
      folders.has(parentFolder(path)) &&
      (path.endsWith(".py.lock") ||
        ["bun.lockb", ...NPM_LOCK_FILES, ...PYTHON_LOCK_FILES].includes(baseName(path))),
  );
  return locks
    .slice(0, MAX_LOCKS_READ)
    .flatMap((file) =>
      report(
        "lock-unreadable",
        wholeFile(file.path),
        baseName(file.path) === "bun.lockb"
          ? msg(
              "finding_binary_lock",
              "Bun's binary lock file is ignored. Run bun install --save-text-lockfile to create bun.lock.",
            )
          : attempt(() => readLockFile(file, files, [file.path]))[0] !== null &&
              msg(
                "finding_lock_unreadable",
                "This lock file can't be read, so its packages can't be installed.",
              ),
      ),
    );
}
