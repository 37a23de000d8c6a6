// Follows a script through the skill's own modules and the scripts that it starts, to what it imports from outside.

import { isBuiltin } from "node:module";

import { uniqBy } from "es-toolkit";

import { readFileText, withUnixLineEnds } from "@/lib/engine/bundle/file-text";
import { parentFolder } from "@/lib/engine/bundle/upload/paths";

import {
  type Import,
  mayImport,
  npmNameOf,
  readJavaScriptImports,
  readPythonImports,
  withoutJavaScriptComments,
  withoutPythonComments,
} from "./imports";
import { NPM_TABLE } from "./npm-table";
import { OwnModules } from "./own-modules";
import { STANDARD_MODULES } from "./standard-modules";
import { type Ecosystem, lookUpInTable } from "./table";

export interface CodeFile {
  path: string;
  bytes: Uint8Array;
}

export interface OutsideImport extends Pick<Import, "name" | "members"> {
  ecosystem: Ecosystem;
  /** The script can't even start without it. */
  isRequired: boolean;
}

export interface FollowedScript {
  imports: OutsideImport[];
  /** The files that the script may run, with their code. Comments are blanked. */
  code: Map<string, string>;
  /** The ecosystems in which it may load packages that its code doesn't name. */
  unpredictable: Set<Ecosystem>;
}

/** A longer file is generated or bundled, and is not read. */
const MAX_CODE_BYTES = 2_000_000;
/** For one file, and for a script's distinct outside imports. */
const MAX_IMPORTS = 500;
const SCRIPT_NAME = /(?<![\w.-])[\w.-]{1,200}\.(?:py|[cm]?[jt]s|sh|bash)\b/g;
const MODULE_OPTION = /(?:python[\d.]*|executable|PYTHON\w*\}?)["', ]{1,9}-m["', ]{1,9}([\w.]{1,200})/g;
const INLINE_PYTHON =
  /(?:^[ \t]{0,99}|-c["', ]{1,9}|; ?)((?:from [\w.]{1,200} )?import [\w., ]{1,200})(?=$|[;"'#])/gm;
const INLINE_REQUIRE = /\b(?:require\(|import\(|from )\\?["']([@\w][\w./-]{0,200})\\?["']/g;
const NPX_PROGRAM =
  /\bnpx(?:["', []{1,9}(?:-y|--yes|-q|--quiet))*["', []{1,9}(\w[\w.-]{0,200})(?=["'`\s]|$)/g;
const STARTS_PROGRAMS =
  /\b(subprocess|child_process|os\.(system|popen|exec\w+|spawn\w+)|create_subprocess_\w+)\b/;
const LOADS_BY_NAME = {
  python: /\b(importlib|__import__|runpy|pkgutil|pickle)\b|(?<![.\w])exec\(/,
  npm: /\b(require|import)\(\s{0,99}[^"'\s]|\bcreateRequire\b/,
};

export function followImports(files: CodeFile[], start: CodeFile): FollowedScript {
  const byPath = new Map([...files, start].map((file) => [file.path, file]));
  const own = new OwnModules([...byPath.keys()]);
  const found: FollowedScript = { imports: [], code: new Map(), unpredictable: new Set() };
  const importPath = new Set([".", parentFolder(start.path)]);
  let changesImportPath = false;
  // Required files are read first, so that a file which is reached both ways counts as required.
  const [required, others] = [[start.path], [] as string[]];

  const findOwnPython = (imported: Import, importer: string) => {
    const near = own.python(imported, importer, [...importPath]);
    if (near.length > 0 || STANDARD_MODULES.has(imported.name.split(".")[0]!)) return near;
    const folders = own.foldersWith(imported.name);
    if (lookUpInTable("python", imported).length === 0) return own.python(imported, importer, folders);
    // `import docx` doesn't mean validators/docx.py.
    const likely = changesImportPath ? folders.filter((folder) => !own.isPythonPackage(folder)) : [];
    return own.python(imported, importer, likely);
  };

  while (required.length + others.length > 0) {
    const isRequiredFile = required.length > 0;
    const path = (isRequiredFile ? required : others).pop()!;
    if (found.code.has(path)) continue;
    const { code, python, npm, unpredictable } = readCodeOnce(byPath.get(path)!);
    found.code.set(path, code);
    changesImportPath ||= /\bsys\.path\b|PYTHONPATH|addsitedir/.test(code);
    for (const each of unpredictable) found.unpredictable.add(each);

    const add = (ecosystem: Ecosystem, imported: Import, ownFiles: string[], outsideName: string | null) => {
      const isRequired = isRequiredFile && imported.isTopLevel && !imported.isOptional;
      (isRequired ? required : others).push(...ownFiles);
      if (ownFiles.length === 0 && outsideName)
        found.imports.push({ ecosystem, name: outsideName, members: imported.members, isRequired });
    };
    for (const each of python)
      add("python", each, findOwnPython(each, path), isPythonPackage(each.name) ? each.name : null);
    for (const each of npm) {
      const ownFiles = each.name.startsWith(".") ? own.javascript(each.name, path) : [];
      add("npm", each, ownFiles, toNpmPackage(each.name, own));
    }
    for (const script of [...new Set(code.match(SCRIPT_NAME))].flatMap((name) => own.named(name))) {
      others.push(script);
      if (!own.isPythonPackage(parentFolder(script))) importPath.add(parentFolder(script));
    }
  }
  const keyOf = ({ ecosystem, name, members }: OutsideImport) => `${ecosystem} ${name} ${members.join()}`;
  const requiredFirst = found.imports.toSorted((a, b) => Number(b.isRequired) - Number(a.isRequired));
  return { ...found, imports: uniqBy(requiredFirst, keyOf).slice(0, MAX_IMPORTS) };
}

/** False for a relative name, the standard library, and what the sandbox provides. */
export function isPythonPackage(module: string): boolean {
  const [top = ""] = module.split(".");
  return /^[a-z]/i.test(top) && top !== "skillyard" && !STANDARD_MODULES.has(top);
}

export function toNpmPackage(specifier: string, own: OwnModules): string | null {
  const name = npmNameOf(specifier);
  return name && name !== "skillyard" && !isBuiltin(specifier) && !own.hasNpmPackage(name) ? name : null;
}

const readFiles = new WeakMap<CodeFile, ReturnType<typeof readCode>>();

/** A skill's scripts often share most of their modules. */
function readCodeOnce(file: CodeFile): ReturnType<typeof readCode> {
  if (!readFiles.has(file)) {
    const { python, npm, ...rest } = readCode(file);
    readFiles.set(file, { ...rest, python: python.slice(0, MAX_IMPORTS), npm: npm.slice(0, MAX_IMPORTS) });
  }
  return readFiles.get(file)!;
}

function readCode(
  file: CodeFile,
): Record<Ecosystem, Import[]> & { code: string; unpredictable: Ecosystem[] } {
  if (file.bytes.length > MAX_CODE_BYTES)
    return { code: "", python: [], npm: [], unpredictable: ["python", "npm"] };
  const { kind, text } = readFileText({ ...file, executable: false });
  const source = withUnixLineEnds(text ?? "", kind);
  if (kind !== "python" && kind !== "javascript") {
    const code = kind === "shell" ? source.replace(/^[ \t]*#.*/gm, "") : "";
    return { code, ...readInlineImports(code), unpredictable: code ? ["python", "npm"] : [] };
  }
  const [ecosystem, code, imports] =
    kind === "python"
      ? (["python", withoutPythonComments(source), readPythonImports(source)] as const)
      : (["npm", withoutJavaScriptComments(source), readJavaScriptImports(source)] as const);
  const startsPrograms = STARTS_PROGRAMS.test(code);
  const found = startsPrograms ? readInlineImports(code) : { python: [], npm: [] };
  const unpredictable: Ecosystem[] = LOADS_BY_NAME[ecosystem].test(code) ? [ecosystem] : [];
  if (startsPrograms && /\bsys\.executable\b|["'`]python/.test(code)) unpredictable.push("python");
  if (startsPrograms && /\bprocess\.execPath\b|\bfork\(|["'`](node|npx)\b/.test(code))
    unpredictable.push("npm");
  return { code, ...found, [ecosystem]: [...imports, ...found[ecosystem]], unpredictable };
}

/** What `python -m`, `python -c`, `node -e`, `npx` and here-documents load. */
function readInlineImports(code: string): Record<Ecosystem, Import[]> {
  const matches = (pattern: RegExp) => Array.from(code.matchAll(pattern), (match) => match[1]!);
  const statements = /python|executable/i.test(code) ? matches(INLINE_PYTHON).flatMap(readPythonImports) : [];
  const modules = /\bnode\b(?!:)/.test(code) ? matches(INLINE_REQUIRE) : [];
  // A program isn't always named like its package, so a name outside the table says nothing.
  const programs = matches(NPX_PROGRAM).filter((name) => NPM_TABLE.has(name));
  return {
    python: [
      ...statements.map((each) => ({ ...each, isOptional: true })),
      ...matches(MODULE_OPTION).map((name) => ({ ...mayImport(name, 0), members: ["__main__"] })),
    ],
    npm: [...modules, ...programs].map((name) => mayImport(name, 0)),
  };
}
