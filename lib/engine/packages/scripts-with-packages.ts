import { attempt } from "es-toolkit";

import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";

import { choosePackages, type PackageSource } from "./choose-packages";
import type { CodeFile } from "./follow-imports";

/** The packages of any further scripts are installed when they first run. */
const MAX_SCRIPTS = 30;

/** The entrypoints whose packages are installed before their first run. */
export function findScriptsWithPackages(
  source: PackageSource & { manifest: Pick<Manifest, "executor"> },
): CodeFile[] {
  const { executor, scripts, needs } = source.manifest;
  if (!executor || needs.flaw) return [];
  const paths = new Set([executor.file, ...scripts].slice(0, MAX_SCRIPTS));
  // A run reports a lock file that can't be read.
  return source.files.filter(
    (file) => paths.has(file.path) && attempt(() => choosePackages(source, file))[1]?.length,
  );
}
