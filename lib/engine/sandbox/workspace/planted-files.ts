// Some files take effect merely by being in the working folder. A run is not given those that another skill left.

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { baseName, joinPath, parentFolder } from "@/lib/engine/bundle/upload/paths";

/** Names that a tool looks for in the folder where it starts, and can take code or settings from. */
const TOOL_CONFIG = new RegExp(
  `^(${[
    // All dot names, except the folders that hold input files of the same name.
    String.raw`\.(?!input-\d+$).*`,
    String.raw`[^.]*(?<!^s)rc`,
    String.raw`(package|package-lock|npm-shrinkwrap|deno|[jt]sconfig(\..+)?)\.jsonc?`,
    String.raw`.+\.(config|conf)\.([cm]?[jt]s|json)|(gulp|grunt)file\..+|bunfig\.toml|pnpm-workspace\.yaml`,
    String.raw`(pyproject|uv|ruff|pytest)\.toml|(setup|pyvenv)\.cfg|(tox|pytest|mypy)\.ini|(setup|conftest|noxfile)\.py`,
    String.raw`(gnu)?makefile|justfile|rakefile|gemfile`,
    // ImageMagick's settings.
    String.raw`(coder|colors|configure|delegates|log|magic|mime|policy|thresholds|type)\.xml`,
    // TeX, pandoc's Lua and Java look in the current folder for what they import.
    String.raw`texmf\.cnf|.+\.(sty|cls|fmt|lua|class)`,
    // With this file, git takes the folder for a repository and reads its config.
    "head",
  ].join("|")})$`,
  "i",
);

/** A file that Python would import from the working folder, with the module's name. */
const PYTHON_MODULE = /^(\w+)(\/__init__)?\.(pyc?|([\w-]+\.)?so)$/;

/**
 * A Python that the run starts imports some standard modules before its guard, and with -S it loads no guard.
 * The standard library also tries to import Jython's `org.python`.
 */
function replacesStandardModule(path: string, standardModules: string[]): boolean {
  // The first import of all, from any folder on PYTHONPATH.
  if (/\/encodings(\/__init__)?\.(pyc?|([\w-]+\.)?so)$/.test(path)) return true;
  const name = PYTHON_MODULE.exec(path.replace(/^org\/python(\/core)?/, "org"))?.[1];
  return name !== undefined && [...standardModules, "org", "sitecustomize", "usercustomize"].includes(name);
}

/** Returns a test of whether a file at this path could change what the skill or its tools do, without being named. */
export function plantedFileTest(
  skillPaths: string[],
  entrypoint: string,
  standardModules?: string[],
): (path: string) => boolean {
  const own = new Set(skillPaths);
  const codeFolders = new Set(skillPaths.filter(languageOf).map(parentFolder));
  codeFolders.delete(".");
  return (path) => {
    if (TOOL_CONFIG.test(path.split("/")[0]!)) return true;
    if (standardModules && replacesStandardModule(path, standardModules)) return true;
    // A script finds its own files in the working folder too, so these would be taken for them.
    const isOwnPath = own.has(path) || own.has(joinPath(parentFolder(entrypoint), path));
    if (isOwnPath) return !/^[^/]+\.(md|txt)$/i.test(path);
    return (
      codeFolders.has(parentFolder(path)) && (Boolean(languageOf(path)) || TOOL_CONFIG.test(baseName(path)))
    );
  };
}
