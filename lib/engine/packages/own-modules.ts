// Finds the files of a skill that an import means.

import path from "node:path";

import { baseName, parentFolder } from "@/lib/engine/bundle/upload/paths";
import { groupBy } from "@/lib/platform/group-by";

import type { Import } from "./imports";

const join = (...parts: string[]) => path.posix.join(...parts);
const JAVASCRIPT_ENDINGS = ["", ".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts"];

export class OwnModules {
  private readonly paths: Set<string>;
  private readonly byBaseName: Map<string, string[]>;
  /** For each name, the folders that hold a Python module or package of that name. */
  private readonly foldersByModule = new Map<string, Set<string>>();

  constructor(paths: string[]) {
    this.paths = new Set(paths);
    this.byBaseName = groupBy(paths, baseName);
    for (const file of paths.filter((each) => each.endsWith(".py"))) {
      for (let part = file.slice(0, -3); part !== "."; part = parentFolder(part)) {
        const folders = this.foldersByModule.get(baseName(part)) ?? new Set();
        this.foldersByModule.set(baseName(part), folders.add(parentFolder(part)));
      }
    }
  }

  named(name: string): string[] {
    return this.byBaseName.get(name) ?? [];
  }

  /** The files that a Python import loads if `folders` are on the import path. */
  python({ name, members }: Pick<Import, "name" | "members">, importer: string, folders: string[]): string[] {
    const dots = /^\.*/.exec(name)![0].length;
    const parts = name.slice(dots).split(".").filter(Boolean);
    const roots = dots > 0 ? [join(importer, "../".repeat(dots))] : folders;
    const modules = [
      ...parts.map((_, index) => parts.slice(0, index + 1)),
      ...(dots > 0 ? [[]] : []),
      ...members.map((member) => [...parts, member]),
    ];
    return roots
      .flatMap((root) => modules.map((each) => join(root, ...each)))
      .flatMap((stem) => [`${stem}.py`, join(stem, "__init__.py")])
      .filter((file) => this.paths.has(file));
  }

  /** The folders that would provide a module if a script put them on the import path. */
  foldersWith(module: string): string[] {
    return [...(this.foldersByModule.get(module.split(".")[0]!) ?? [])].slice(0, 20);
  }

  isPythonPackage(folder: string): boolean {
    return this.paths.has(join(folder, "__init__.py"));
  }

  javascript(specifier: string, importer: string): string[] {
    const stem = join(parentFolder(importer), specifier);
    const spellings = [...JAVASCRIPT_ENDINGS.map((ending) => stem + ending), stem.replace(/js$/, "ts")];
    return spellings.filter((file) => this.paths.has(file)).slice(0, 1);
  }

  /** Whether the skill carries its own copy of an npm package. */
  hasNpmPackage(name: string): boolean {
    return this.named("package.json").some((file) =>
      `/${file}`.endsWith(`/node_modules/${name}/package.json`),
    );
  }
}
