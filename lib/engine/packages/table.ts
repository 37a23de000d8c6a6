// Matches imports with packages.

import type { AddedPackage } from "@/lib/engine/bundle/manifest/manifest";
import type { Packages } from "@/lib/engine/bundle/manifest/packages";

import type { Import } from "./imports";
import { NPM_TABLE } from "./npm-table";
import { PYTHON_TABLE } from "./python-table";

export const ECOSYSTEMS = ["python", "npm"] as const;
export type Ecosystem = (typeof ECOSYSTEMS)[number];

type Imported = Pick<Import, "name" | "members">;

/** The normalized name of a Python requirement's package. */
export function pythonNameOf(requirement: string): string {
  return /^[\w.-]*/
    .exec(requirement)![0]
    .toLowerCase()
    .replace(/[-_.]+/g, "-");
}

/** `from a.b import c` gives a, a.b and a.b.c. */
function modulesOf({ name, members }: Imported): string[] {
  const parts = name.split(".");
  return [
    ...parts.map((_, index) => parts.slice(0, index + 1).join(".")),
    ...members.map((each) => `${name}.${each}`),
  ];
}

/** The table's packages for an import: requirements for Python, and a name for npm. */
export function lookUpInTable(ecosystem: Ecosystem, imported: Imported): string[] {
  if (ecosystem === "npm") return NPM_TABLE.has(imported.name) ? [imported.name] : [];
  return modulesOf(imported).flatMap((module) => PYTHON_TABLE.get(module) ?? []);
}

/** Builds of one package share a stem: opencv-python and opencv-contrib-python-headless, or psycopg2 and psycopg2-binary. */
function stemOf(requirement: string): string {
  return pythonNameOf(requirement).replace(
    /^python-|-(python|contrib|headless|binary|simd|cpu|gpu|bin)\b/g,
    "",
  );
}

/** Whether a listed package is known to provide an import. This chooses among listed packages, and never finds a new one. */
export function provides(ecosystem: Ecosystem, packageName: string, imported: Imported): boolean {
  if (ecosystem === "npm") return packageName === imported.name;
  const names = [...modulesOf(imported), ...lookUpInTable("python", imported)];
  return names.map(stemOf).includes(stemOf(packageName));
}

export function isAddedFor(added: AddedPackage, ecosystem: Ecosystem, name: string): boolean {
  if (added.ecosystem !== ecosystem) return false;
  const isNamed = added.provides === (ecosystem === "python" ? name.split(".")[0] : name);
  return isNamed || provides(ecosystem, nameOf(ecosystem, added.spec), { name, members: [] });
}

/** A spec is a requirement for pip, or `name` or `name@range` for npm. */
export function nameOf(ecosystem: Ecosystem, spec: string): string {
  return ecosystem === "python" ? pythonNameOf(spec) : /^@?[^@]*/.exec(spec)![0];
}

export function toSpecs(ecosystem: Ecosystem, packages: Packages): string[] {
  return ecosystem === "python"
    ? packages.python
    : Object.entries(packages.npm).map((entry) => entry.join("@"));
}

export function toNpmDependencies(specs: string[]): Packages["npm"] {
  return Object.fromEntries(
    specs.map((spec) => [nameOf("npm", spec), spec.slice(nameOf("npm", spec).length + 1) || "*"]),
  );
}
