// The package lists and lock files that apply to one script: those in its folder and in the folders above it.

import path from "node:path";

import { type Packages, readPackages } from "@/lib/engine/bundle/manifest/packages";
import { ancestorFolders } from "@/lib/engine/bundle/upload/paths";
import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";
import { readText } from "@/lib/platform/text/text";

import type { CodeFile } from "./follow-imports";
import { NPM_LOCK_FILES, readNpmLock } from "./npm-lock";
import { PYTHON_LOCK_FILES, readProjectRequirements, readPythonLock } from "./python-locks";
import type { Ecosystem } from "./table";

/** The files with one of these names that lie beside or above the scripts, nearest first. */
function findNearest(files: CodeFile[], scripts: string[], names: string[]): CodeFile[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const folders = new Set(scripts.flatMap((script) => ancestorFolders(script).toReversed()));
  return [...folders].flatMap((folder) =>
    names.flatMap((name) => byPath.get(path.posix.join(folder, name)) ?? []),
  );
}

/** What requirements.txt, package.json and the scripts' inline metadata list. */
export function readOwnLists(files: CodeFile[], scripts: string[]): Packages {
  try {
    return readPackages(files, scripts, { skipsAddresses: true });
  } catch (error) {
    // A list that only a module has beside it was not checked when the version was published.
    if (error instanceof Refusal) return { python: [], npm: {} };
    throw error;
  }
}

/** What the nearest pyproject.toml or Pipfile.lock lists. */
export function readProject(files: CodeFile[], scripts: string[]): string[] {
  return findNearest(files, scripts, ["pyproject.toml", "Pipfile.lock"])
    .slice(0, 2)
    .flatMap(({ path: name, bytes }) => {
      try {
        return readProjectRequirements(name, readText(bytes) ?? "");
      } catch {
        return [];
      }
    });
}

/** The nearest lock file, as constraints for pip or as a lock for npm. Throws a refusal if it can't be read. */
export function readLock(ecosystem: Ecosystem, files: CodeFile[], scripts: string[]): string {
  // uv keeps a script's own lock beside it.
  const names =
    ecosystem === "python"
      ? [`${path.posix.basename(scripts[0]!)}.lock`, ...PYTHON_LOCK_FILES]
      : NPM_LOCK_FILES;
  const [file] = findNearest(files, scripts, names);
  return file ? readLockFile(file, files, scripts) : "";
}

export function readLockFile(file: CodeFile, files: CodeFile[], scripts: string[]): string {
  try {
    const text = readText(file.bytes) ?? "";
    if (!NPM_LOCK_FILES.includes(path.posix.basename(file.path)))
      return readPythonLock(file.path, text).join("\n");
    const projects = findNearest(files, scripts, ["package.json"])
      .map((each) => ({
        folder:
          path.posix.relative(`/${path.posix.dirname(file.path)}`, `/${path.posix.dirname(each.path)}`) ||
          ".",
        text: readText(each.bytes) ?? "",
      }))
      .filter(({ folder }) => !folder.startsWith(".."));
    return readNpmLock(file.path, text, projects);
  } catch {
    throw new Refusal(
      "unavailable",
      msg("lock_file_unreadable", "The lock file {path} can't be read.", { path: file.path }),
    );
  }
}
