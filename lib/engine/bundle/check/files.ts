import { formatBytes } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { CHANGELOG_FILE } from "../changelog";
import type { Bundle } from "../read-bundle";
import { baseName } from "../upload/paths";
import type { Finding } from "./finding";
import { isCode, locateField, report, type TextFile, wholeFile } from "./text-file";

const LARGE_BYTES = 1_000_000;
const LFS_POINTER = "version https://git-lfs.github.com/spec/";
const LFS_MESSAGE = msg(
  "finding_lfs_pointer",
  "This is a Git LFS pointer, not the file itself. Publish from a checkout that includes the file.",
);
export const TEST_FILE = /(^|\/)(tests?|evals|__tests__)\/|(^|\/)test_[^/]*$|[._](test|spec)\.\w+$/;

export function checkFiles(bundle: Bundle, code: TextFile[], texts: TextFile[]): Finding[] {
  const isUntested = code.length > 0 && !bundle.files.some(({ path }) => TEST_FILE.test(path));
  const manifestFile = wholeFile(locateField(bundle, "executor").file);
  const beside = bundle.written.source.versionFolder?.beside ?? [];
  return [
    ...texts.map(({ path, text }) =>
      report("missing-file", wholeFile(path), text.startsWith(LFS_POINTER) && LFS_MESSAGE),
    ),
    ...findUnusedScripts(bundle, code, texts).map(({ path }) =>
      report(
        "script-unused",
        wholeFile(path),
        msg("finding_script_unused", "No other file mentions this script, so an agent won't know to run it."),
      ),
    ),
    ...bundle.files.map(({ path, bytes: { length } }) =>
      report(
        "asset-large",
        wholeFile(path),
        length > LARGE_BYTES &&
          msg("finding_file_size", "The file is {size}.", { size: formatBytes(length) }),
      ),
    ),
    ...beside.map(({ path }) =>
      report(
        "outside-versions",
        wholeFile(`../${path}`),
        !CHANGELOG_FILE.test(path) &&
          msg("finding_outside_versions", "This file isn't included in any version."),
      ),
    ),
    report(
      "tests-missing",
      manifestFile,
      isUntested &&
        msg("finding_tests_missing", "Without tests, nothing confirms that a new version still works."),
    ),
  ].flat();
}

/** A script is in use if it is the entrypoint, or another file has its name, with or without the extension. */
function findUnusedScripts({ manifest }: Bundle, code: TextFile[], texts: TextFile[]): TextFile[] {
  const stemOf = ({ path }: TextFile) => baseName(path).split(".")[0]!;
  const scripts = code.filter(
    (file) =>
      (manifest.scripts.length > 0 || file.path !== manifest.executor?.file) &&
      /^(?!__|index$)[\w-]+$/.test(stemOf(file)),
  );
  const unnamed = new Set(scripts.map(stemOf));
  for (const file of texts) {
    if (unnamed.size === 0) break;
    const own = isCode(file) ? stemOf(file) : null;
    for (const [word] of file.text.matchAll(/[\w-]+/g)) if (word !== own) unnamed.delete(word);
  }
  return scripts.filter((file) => unnamed.has(stemOf(file)));
}
