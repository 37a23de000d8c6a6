// Reads Python's lock files and pyproject.toml. Only names, versions and hashes are taken from them.

import { parse as parseToml } from "smol-toml";
import { z } from "zod";

import { isRequirement } from "@/lib/engine/bundle/manifest/packages";

import { pythonNameOf } from "./table";

/** In the order in which they are looked for. */
export const PYTHON_LOCK_FILES = ["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock"];

const anyTable = z.record(z.string(), z.unknown());
const files = z.array(
  z.object({ hash: z.string().optional(), hashes: z.object({ sha256: z.string().optional() }).optional() }),
);
const lockedPackage = z.object({
  name: z.string(),
  version: z.string().optional(),
  wheels: files.default([]),
  files: files.default([]),
  "resolution-markers": z.array(z.string()).default([]),
  marker: z.string().optional(),
  /** Poetry may give a marker for each group of dependencies. */
  markers: z
    .union([z.string(), z.record(z.string(), z.string()).transform(Object.values<string>)])
    .optional(),
});
const tomlLock = z.object({
  package: z.array(lockedPackage).default([]),
  packages: z.array(lockedPackage).default([]),
});
const pipfileLock = z.object({
  default: z.record(
    z.string(),
    z.object({ version: z.string().optional(), hashes: z.array(z.string()).default([]) }),
  ),
});

/** A constraint for each locked package, with its hashes. Throws if the file can't be read. */
export function readPythonLock(path: string, text: string): string[] {
  const locked = path.endsWith("Pipfile.lock") ? readPipfileLock(text) : readTomlLock(text);
  return locked.map(({ constraint, hashes }) => {
    if (!isRequirement(constraint) || !hashes.every((hash) => /^(sha\d+|md5):[\da-f]+$/.test(hash)))
      throw new Error("An entry is not a name and a version");
    return [constraint, ...hashes].join(" --hash=");
  });
}

function readPipfileLock(text: string) {
  return Object.entries(pipfileLock.parse(JSON.parse(text)).default).flatMap(([name, { version, hashes }]) =>
    version ? { constraint: name + version, hashes } : [],
  );
}

function readTomlLock(text: string) {
  const lock = tomlLock.parse(parseToml(text));
  const packages = [...lock.package, ...lock.packages].filter(({ version }) => version);
  const lastVersion = new Map(packages.map(({ name, version }) => [name, version]));
  const forked = new Set(
    packages.filter((each) => each.version !== lastVersion.get(each.name)).map(({ name }) => name),
  );
  return packages.flatMap((each) => {
    // A package is locked more than once where its version depends on Python's.
    const markers = forked.has(each.name)
      ? [each.marker ?? each.markers ?? each["resolution-markers"]].flat()
      : [];
    const hashes = [...each.wheels, ...each.files].flatMap(
      (file) => file.hash ?? (file.hashes?.sha256 ? `sha256:${file.hashes.sha256}` : []),
    );
    const pin = `${each.name}==${each.version}`;
    return (markers.length > 0 ? markers.map((marker) => `${pin}; ${marker}`) : [pin]).map((constraint) => ({
      constraint,
      hashes,
    }));
  });
}

const poetryEntry = z.union([
  z.string(),
  z.strictObject({ version: z.string(), extras: z.array(z.string()).default([]) }),
]);
const pyproject = z.object({
  project: z.object({ dependencies: z.array(z.string()).default([]) }).prefault({}),
  tool: z
    .object({
      uv: z.looseObject({ sources: anyTable.default({}) }).prefault({}),
      poetry: z.looseObject({ dependencies: anyTable.default({}) }).prefault({}),
      pdm: anyTable.default({}),
    })
    .prefault({}),
});

/** The requirements that a pyproject.toml or a Pipfile.lock lists. Throws if the file can't be read. */
export function readProjectRequirements(path: string, text: string): string[] {
  if (path.endsWith("Pipfile.lock"))
    return readPipfileLock(text)
      .map(({ constraint }) => constraint)
      .filter(isRequirement);
  const { project, tool } = pyproject.parse(parseToml(text));
  // A name that is meant for another index or a repository could belong to a stranger on ours.
  if (
    tool.poetry.source ??
    tool.pdm.source ??
    Object.keys(tool.uv).find((key) => /index|find-links/.test(key))
  )
    return [];
  const elsewhere = Object.keys(tool.uv.sources).map(pythonNameOf);
  const fromPoetry = Object.entries(tool.poetry.dependencies).flatMap(([name, value]) => {
    const entry = poetryEntry.safeParse(value).data;
    if (entry === undefined) elsewhere.push(pythonNameOf(name));
    if (entry === undefined || name === "python") return [];
    const { version, extras } = typeof entry === "string" ? { version: entry, extras: [] } : entry;
    return `${name}${extras.length > 0 ? `[${extras.join(",")}]` : ""}${fromPoetryRange(version)}`;
  });
  return [...project.dependencies, ...fromPoetry].filter(
    (line) => isRequirement(line) && !elsewhere.includes(pythonNameOf(line)),
  );
}

/** Poetry writes ^1.2, ~1.2, 1.2 and *. */
function fromPoetryRange(range: string): string {
  const [, operator, version] = /^([~^]?)(\d[\w.*]*)$/.exec(range.trim()) ?? [];
  if (!version) return range === "*" ? "" : range;
  if (!operator) return `==${version}`;
  const parts = version.split(".");
  const fixed = operator === "~" ? 2 : parts.findIndex((part) => part !== "0") + 1 || parts.length;
  return `>=${version},==${parts.slice(0, fixed).join(".")}.*`;
}

/** Drops the constraints that a requirement overrules: one that was added with a version, or that pins another version. */
export function withoutOverruled(lock: string, requirements: string[], added: string[]): string {
  const constraints = lock.split("\n");
  const pinOf = (line: string) => /^[^;]*?== ?([\w.!+]+)(?![\w.!+*])/.exec(line)?.[1];
  const isOverruling = (line: string) =>
    pinOf(line)
      ? !constraints.some((each) => pythonNameOf(each) === pythonNameOf(line) && pinOf(each) === pinOf(line))
      : added.includes(line) && /[<>=]/.test(line);
  const overruled = new Set(requirements.filter(isOverruling).map(pythonNameOf));
  return constraints.filter((line) => !overruled.has(pythonNameOf(line))).join("\n");
}
