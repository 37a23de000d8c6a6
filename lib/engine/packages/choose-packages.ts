// Decides which packages one script gets.

import { uniqBy } from "es-toolkit";

import { commandOf } from "@/lib/engine/bundle/manifest/commands";
import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { isSnippetFile } from "@/lib/engine/bundle/manifest/snippet";
import { readSettings } from "@/lib/platform/settings/settings";

import { type CodeFile, type FollowedScript, followImports, type OutsideImport } from "./follow-imports";
import { NPM_COMPANIONS } from "./npm-table";
import { withoutOverruled } from "./python-locks";
import { PYTHON_COMPANIONS } from "./python-table";
import { readLock, readOwnLists, readProject } from "./skill-lists";
import { type Ecosystem, ECOSYSTEMS, isAddedFor, lookUpInTable, nameOf, provides, toSpecs } from "./table";

export interface PackageRequest {
  ecosystem: Ecosystem;
  /** Requirements for pip, or `name@range` for npm. The script doesn't start without these. */
  required: string[];
  /** These are left out if they can't be installed. */
  optional: string[];
  /** Constraints for pip, or a package-lock.json. Empty if the skill has no lock file. */
  lock: string;
}

export interface PackageSource {
  manifest: Pick<Manifest, "needs" | "scripts">;
  files: CodeFile[];
  /** The files whose lists and locks count, if those in `files` must not. */
  listedIn?: CodeFile[];
}

/**
 * The packages for a script, which is one of the version's files or a snippet. Throws a refusal if a lock file
 * can't be read.
 */
export function choosePackages(source: PackageSource, script: CodeFile): PackageRequest[] {
  const { manifest, files, listedIn = files } = source;
  const command = commandOf(script.path);
  if (command && script.path.endsWith(".sh")) return [];
  // A command loads none of the skill's modules.
  const followed = followImports(command ? [] : files, script);

  const isSnippet = isSnippetFile(script.path);
  const isOnlyScript = manifest.scripts.length <= 1 && !isSnippet && !command;
  // A snippet's inline metadata is not read, because nobody has reviewed it.
  const listFiles = isSnippet ? listedIn.filter(({ path }) => path !== script.path) : listedIn;
  const scripts = [...followed.code.keys()];

  return ECOSYSTEMS.flatMap((ecosystem) => {
    const imports = followed.imports.filter((each) => each.ecosystem === ecosystem);
    const isUnpredictable = followed.unpredictable.has(ecosystem);

    const declared = toSpecs(ecosystem, manifest.needs.packages);
    if (imports.length === 0 && !isUnpredictable && !(isOnlyScript && declared.length > 0)) return [];

    const { base, usesTable } = readSettings().packages;
    const added = manifest.needs.addedPackages?.filter((each) => each.ecosystem === ecosystem) ?? [];
    const isNeededBy = (some: OutsideImport[]) => (spec: string) =>
      some.some(
        (each) =>
          provides(ecosystem, nameOf(ecosystem, spec), each) ||
          added.some((one) => one.spec === spec && isAddedFor(one, ecosystem, each.name)),
      );
    const chosen: string[] = [];
    // The first source to name a package decides its version.
    const add = (specs: string[]) => {
      const taken = new Set(chosen.map((spec) => nameOf(ecosystem, spec)));
      chosen.push(...specs.filter((spec) => !taken.has(nameOf(ecosystem, spec))));
    };
    const notProvided = () => imports.filter((each) => !chosen.some(isNeededBy([each])));

    add(added.map(({ spec }) => spec));
    // With one entrypoint, all that the version declares is meant for that.
    add(isOnlyScript ? declared : []);
    add(toSpecs(ecosystem, readOwnLists(listFiles, scripts)));
    add(ecosystem === "python" ? readProject(listedIn, scripts) : []);
    // What other scripts declare, unless this one is known not to need it.
    const mayNeedAny =
      isUnpredictable ||
      notProvided().some(
        (each) => ![...declared, ...lookUpInTable(ecosystem, each)].some(isNeededBy([each])),
      );
    add(
      uniqBy(mayNeedAny ? declared : declared.filter(isNeededBy(imports)), (spec) => nameOf(ecosystem, spec)),
    );
    add(base[ecosystem]);
    if (usesTable) {
      add(notProvided().flatMap((each) => lookUpInTable(ecosystem, each)));
      add(findCompanions(ecosystem, imports, followed));
    }

    const isNeeded = isNeededBy(imports.filter((each) => each.isRequired));
    const isRequired = (spec: string) => (isOnlyScript && declared.includes(spec)) || isNeeded(spec);
    const specs = [...new Set(chosen)].toSorted();
    if (specs.length === 0) return [];
    const lock = readLock(ecosystem, listedIn, scripts);
    return {
      ecosystem,
      required: specs.filter(isRequired),
      optional: specs.filter((spec) => !isRequired(spec)),
      lock:
        ecosystem === "python"
          ? withoutOverruled(
              lock,
              specs,
              added.map(({ spec }) => spec),
            )
          : lock,
    };
  });
}

function findCompanions(ecosystem: Ecosystem, imports: OutsideImport[], { code }: FollowedScript): string[] {
  const imported = new Set(imports.map(({ name }) => (ecosystem === "python" ? name.split(".")[0] : name)));
  const companions: typeof PYTHON_COMPANIONS = ecosystem === "python" ? PYTHON_COMPANIONS : NPM_COMPANIONS;
  return companions
    .filter(
      ([name, , when]) => imported.has(name) && (!when || [...code.values()].some((text) => when.test(text))),
    )
    .map(([, companion]) => companion);
}
