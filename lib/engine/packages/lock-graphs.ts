// Reads the locks of pnpm, Yarn and Bun as a graph of packages, and lays that out as npm would.

import path from "node:path";

import { z } from "zod";

import { parseLenientJson } from "@/lib/engine/bundle/lenient-json";
import { parseYaml } from "@/lib/engine/bundle/yaml/parse-yaml";

interface LockedPackage {
  name: string;
  version: string;
  integrity?: string;
  /** The key of each dependency, by the name under which it is imported. */
  dependencies: [name: string, key: string][];
}

interface LockGraph {
  packages: Map<string, LockedPackage>;
  /** Where two have one name, the first applies. */
  roots: LockedPackage["dependencies"];
}

/** The package.json files between a script and its lock, nearest first. `folder` is relative to the lock's. */
export type Projects = { folder: string; text: string }[];

/** As in npm 6's lock, for which npm fetches what these locks leave out, such as the platforms of a package. */
interface NestedEntry {
  version: string;
  integrity?: string;
  dependencies: Record<string, NestedEntry>;
}

const MAX_ENTRIES = 10_000;
const MAX_DEPTH = 30;

const listsOf = <Value extends z.ZodType>(value: Value) => {
  const list = z.record(z.string(), value).default({});
  return z.object({ dependencies: list, optionalDependencies: list, devDependencies: list });
};
const rangeLists = listsOf(z.string());
const entriesOf = <Value>(lists: Record<keyof z.output<typeof rangeLists>, Record<string, Value>>) =>
  Object.entries({ ...lists.devDependencies, ...lists.dependencies, ...lists.optionalDependencies });

const readYaml = (text: string): unknown => {
  const document = parseYaml(text, { schema: "failsafe" });
  if (document.errors[0]) throw document.errors[0];
  return document.toJS();
};

/** Splits `name@version`, and pnpm's `/name/version` and `name@version(peer@version)`. */
function splitId(id: string): { name: string; version: string } {
  const [, name = "", version = ""] = /^\/?((?:@[^/]+\/)?[^@/]+)[@/](?:npm:)?([^(_]*)/.exec(id) ?? [];
  return { name, version };
}

const pnpmProject = listsOf(
  z.union([z.string(), z.object({ version: z.string() }).transform(({ version }) => version)]),
);
const pnpmPackages = z
  .record(
    z.string(),
    rangeLists.extend({ resolution: z.object({ integrity: z.string().optional() }).optional() }),
  )
  .default({});
const pnpmLock = pnpmProject.extend({
  lockfileVersion: z.string(),
  importers: z.record(z.string(), pnpmProject).optional(),
  packages: pnpmPackages,
  snapshots: pnpmPackages,
});

function readPnpm(text: string, projects: Projects): LockGraph {
  // Where pnpm records its own version, that is a separate document before the project's.
  const lock = pnpmLock.parse(readYaml(text.split(/^---\s*$/m).at(-1)!));
  const entries = new Map(Object.entries({ ...lock.packages, ...lock.snapshots }));
  const linksOf = (lists: z.output<typeof rangeLists>) =>
    entriesOf(lists).map(([name, version]): [string, string] => [
      name,
      [`${name}@${version}`, `/${name}@${version}`, `/${name}/${version}`].find((key) => entries.has(key)) ??
        version,
    ]);
  const packages = [...entries].map(([key, entry]): [string, LockedPackage] => {
    const { resolution } = lock.packages[key] ?? lock.packages[key.replace(/\(.*/, "")] ?? {};
    return [key, { ...splitId(key), integrity: resolution?.integrity, dependencies: linksOf(entry) }];
  });
  const importers = [...projects.map(({ folder }) => folder), "."].flatMap(
    (each) => lock.importers?.[each] ?? [],
  );
  return { packages: new Map(packages), roots: [...importers, lock].flatMap(linksOf) };
}

const yarnLock = z.record(
  z.string(),
  rangeLists.extend({
    version: z.string(),
    resolution: z.string().optional(),
    integrity: z.string().optional(),
  }),
);

/** Yarn 1 writes `key "value"`, and quotes each of an entry's names by itself. */
function yarn1ToYaml(text: string): string {
  return text
    .replace(/^([^\s#].*):$/gm, (_, names: string) => `? ${JSON.stringify(names.replaceAll('"', ""))}\n:`)
    .replace(/^( +\S+) (?=\S)/gm, "$1: ");
}

function readYarn(text: string, projects: Projects): LockGraph {
  const lock = yarnLock.parse(readYaml(/^__metadata:/m.test(text) ? text : yarn1ToYaml(text)) || {});
  // Yarn 2 puts "npm:" before a plain range.
  const toKey = (id: string) => id.replace(/@npm:(?=[^@]*$)/, "@");
  const linksOf = (lists: z.output<typeof rangeLists>) =>
    entriesOf(lists).map(([name, range]): [string, string] => [name, toKey(`${name}@${range}`)]);
  const packages = Object.entries(lock).flatMap(([ids, { version, resolution, integrity, ...lists }]) =>
    ids.split(", ").map((id): [string, LockedPackage] => {
      const { name } = splitId(resolution ?? /@npm:(.+@.*)/.exec(id)?.[1] ?? id);
      return [toKey(id), { name, version, integrity, dependencies: linksOf(lists) }];
    }),
  );
  const roots = projects.flatMap((each) => linksOf(rangeLists.parse(parseLenientJson(each.text).value)));
  return { packages: new Map(packages), roots };
}

const bunLock = z.object({ packages: z.record(z.string(), z.tuple([z.string()], z.unknown())) });

/** A key is a package's place in the tree, such as `debug/ms`. */
function readBun(text: string): LockGraph {
  const { value, error } = parseLenientJson(text);
  const packages = new Map<string, LockedPackage>();
  const roots: LockGraph["roots"] = [];
  const entries = Object.entries(bunLock.parse(error ? null : value).packages);
  for (const [key, [id, , , integrity]] of entries.toSorted(([a], [b]) => a.length - b.length)) {
    packages.set(key, {
      ...splitId(id),
      integrity: z.string().safeParse(integrity).data || undefined,
      dependencies: [],
    });
    const [, parent, name = ""] = /^(?:(.*?)\/)??((?:@[^/]+\/)?[^/]+)$/.exec(key) ?? [];
    (parent ? packages.get(parent)?.dependencies : roots)?.push([name, key]);
  }
  return { packages, roots };
}

const READERS = { "pnpm-lock.yaml": readPnpm, "yarn.lock": readYarn, "bun.lock": readBun };
export const GRAPH_LOCK_FILES = Object.keys(READERS);

/** Each package goes to the top, unless another version has that name on the way up. Throws if the lock can't be read. */
export function toNestedEntries(file: string, text: string, projects: Projects): Record<string, NestedEntry> {
  const read = READERS[path.posix.basename(file) as keyof typeof READERS];
  const { packages, roots } = read(text.replaceAll("\r\n", "\n"), projects);
  const newFolder = (): Record<string, NestedEntry> => Object.create(null) as Record<string, NestedEntry>;
  const top = newFolder();
  const queue = [{ links: roots, folders: [top] }];
  for (const { links, folders } of queue) {
    if (queue.length > MAX_ENTRIES || folders.length > MAX_DEPTH) throw new Error("The lock is too large");
    for (const [name, key] of links) {
      const locked = packages.get(key);
      if (!locked) continue;
      const version = locked.name === name ? locked.version : `npm:${locked.name}@${locked.version}`;
      const found = folders.find((folder) => folder[name]);
      if (found === folders[0] || found?.[name]!.version === version) continue;
      const [parents, dependencies] = [found ? folders : [top], newFolder()];
      parents[0]![name] = { version, integrity: locked.integrity, dependencies };
      queue.push({ links: locked.dependencies, folders: [dependencies, ...parents] });
    }
  }
  return top;
}
