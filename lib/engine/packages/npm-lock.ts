// Reads a skill's lock for npm packages. Addresses, links and repositories are dropped, so that npm gets every package from
// the instance's registry, and checks it against the lock's hash.

import { LRUCache } from "lru-cache";
import semver from "semver";
import { z } from "zod";

import { digestOf } from "@/lib/platform/digest";

import { GRAPH_LOCK_FILES, type Projects, toNestedEntries } from "./lock-graphs";

export const NPM_LOCK_FILES = ["npm-shrinkwrap.json", "package-lock.json", ...GRAPH_LOCK_FILES];

const MAX_CONVERTED_LENGTH = 2_000_000;
/** YAML is slow to parse, and each run reads its lock. */
const converted = new LRUCache<string, string>({
  maxSize: 8_000_000,
  sizeCalculation: (lock) => lock.length,
});

const NAME = String.raw`(@[\w-][\w.-]*/)?\w[\w.-]*`;
const ALIAS = new RegExp(`^npm:${NAME}@`);
const name = z.string().regex(new RegExp(`^${NAME}$`));
const location = z.string().regex(new RegExp(`^node_modules/${NAME}(/node_modules/${NAME})*$`));
const ranges = z.record(
  name,
  z.string().refine((range) => range === "latest" || semver.validRange(range.replace(ALIAS, "")) !== null),
);
const strings = z.array(z.string());

const common = z.object({
  version: z.string().refine((version) => semver.valid(version.replace(ALIAS, "")) !== null),
  integrity: z.string().optional(),
  optional: z.boolean().optional(),
});
const entry = common.extend(
  z
    .object({
      name,
      dependencies: ranges,
      optionalDependencies: ranges,
      peerDependencies: ranges,
      peerDependenciesMeta: z.record(name, z.object({ optional: z.boolean().optional() })),
      bundleDependencies: z.array(name),
      inBundle: z.boolean(),
      peer: z.boolean(),
      os: strings,
      cpu: strings,
      libc: strings,
    })
    .partial().shape,
);
/** npm 6 nests its entries. */
const oldEntry = common.extend({
  requires: ranges.optional(),
  bundled: z.boolean().optional(),
  dependencies: z.unknown().optional(),
});

function keepValid<Entry>(entries: unknown, key: z.ZodType, value: z.ZodType<Entry>): [string, Entry][] {
  return Object.entries(entries ?? {}).flatMap(([each, unchecked]): [string, Entry][] => {
    const { data } = value.safeParse(unchecked);
    return data && key.safeParse(each).success ? [[each, data]] : [];
  });
}

function readOldEntries(entries: unknown): object {
  return Object.fromEntries(
    keepValid(entries, name, oldEntry).map(([each, kept]) => [
      each,
      { ...kept, dependencies: readOldEntries(kept.dependencies) },
    ]),
  );
}

/** A lock file that is safe to give to npm. Throws if the file can't be read. */
export function readNpmLock(file: string, text: string, projects: Projects): string {
  if (!file.endsWith(".json")) return convertLock(file, text, projects);
  const { packages, dependencies } = z.looseObject({ lockfileVersion: z.number() }).parse(JSON.parse(text));
  return JSON.stringify(
    packages
      ? {
          lockfileVersion: 3,
          packages: { "": {}, ...Object.fromEntries(keepValid(packages, location, entry)) },
        }
      : { lockfileVersion: 1, dependencies: readOldEntries(dependencies) },
  );
}

function convertLock(file: string, text: string, projects: Projects): string {
  if (text.length > MAX_CONVERTED_LENGTH) throw new Error("The lock is too large");
  const key = digestOf([file, text, projects]);
  const lock =
    converted.get(key) ??
    JSON.stringify({
      lockfileVersion: 1,
      dependencies: readOldEntries(toNestedEntries(file, text, projects)),
    });
  converted.set(key, lock);
  return lock;
}
