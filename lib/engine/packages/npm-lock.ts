// Reads a skill's package-lock.json. Addresses, links and repositories are dropped, so that npm gets every package from
// the instance's registry, and checks it against the lock's hash.

import semver from "semver";
import { z } from "zod";

export const NPM_LOCK_FILES = ["npm-shrinkwrap.json", "package-lock.json"];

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
export function readNpmLock(text: string): string {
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
