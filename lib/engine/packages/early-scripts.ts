import { attempt } from "es-toolkit";

import { launcherPathOf, loadScript } from "@/lib/engine/bundle/manifest/commands";
import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";

import { choosePackages, type PackageSource } from "./choose-packages";
import { type CodeFile, followImports } from "./follow-imports";
import { ECOSYSTEMS, toSpecs } from "./table";

/** The packages of any further scripts are installed when they first run. */
const MAX_SCRIPTS = 30;

type Source = PackageSource & { manifest: Pick<Manifest, "executor" | "commands"> };

/** The entrypoints whose packages are installed before their first run. */
export function findEarlyScripts({ manifest, files }: Source): CodeFile[] {
  const { executor, scripts, commands = [], needs } = manifest;
  if (!executor || needs.flaw) return [];
  const paths = new Set([executor.file, ...scripts].slice(0, MAX_SCRIPTS));
  const modules = commands.map(launcherPathOf).filter((path) => path.endsWith(".py"));
  return [...files.filter(({ path }) => paths.has(path)), ...modules.map((path) => loadScript(files, path))];
}

/** Whether no script could get a package, whatever the settings are. */
export function usesNoPackages(source: Source): boolean {
  const { scripts, needs } = source.manifest;
  if (scripts.length >= MAX_SCRIPTS || ECOSYSTEMS.some((each) => toSpecs(each, needs.packages).length > 0))
    return false;
  return findEarlyScripts(source).every((script) => {
    const { imports, unpredictable } = followImports(source.files, script);
    return imports.length === 0 && unpredictable.size === 0;
  });
}

export function needsPackages(source: Source): boolean {
  // A run reports a lock file that can't be read.
  return findEarlyScripts(source).some((script) => attempt(() => choosePackages(source, script))[1]?.length);
}
