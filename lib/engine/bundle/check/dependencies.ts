import { isPythonPackage, toNpmPackage } from "@/lib/engine/packages/follow-imports";
import { type Import, readJavaScriptImports, readPythonImports } from "@/lib/engine/packages/imports";
import { OwnModules } from "@/lib/engine/packages/own-modules";
import { type Ecosystem, lookUpInTable, nameOf, provides } from "@/lib/engine/packages/table";
import { type Message, msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { INLINE_METADATA } from "../manifest/packages";
import { baseName } from "../upload/paths";
import { type Finding, type MissingImport, missingImportsOf } from "./finding";
import { addFinding, type MatchResult, type TextFile } from "./text-file";

const PYTHON_LISTS = /^(requirements.*\.txt|pyproject\.toml|setup\.(py|cfg)|environment\.ya?ml|pipfile)$/i;

const normal = (text: string) => text.toLowerCase().replaceAll("_", "-");

/** Drops the findings, or the names in them, that `isProvided` accepts. */
export function withoutProvidedImports(
  findings: Finding[],
  isProvided: (missing: MissingImport) => boolean,
): Finding[] {
  return findings.flatMap((finding) => {
    const missing = missingImportsOf(finding);
    if (missing.length === 0) return finding;
    return missing
      .filter((each) => !isProvided(each))
      .map((each) => ({ ...finding, message: describeMissing(each) }));
  });
}

function describeMissing({ ecosystem, name }: MissingImport): Message {
  return msg("finding_undeclared_import", "{name} is imported but isn't listed in {list}.", {
    name,
    list: ecosystem === "npm" ? "package.json" : "requirements.txt",
  });
}

/** Reports the imports that nothing would provide in a run. */
export function checkDependencies(
  code: TextFile[],
  texts: TextFile[],
  filesWithOutsideImports: Set<string>,
): Finding[] {
  const listed = (name: RegExp) =>
    texts.flatMap(({ path, text }) => (name.test(baseName(path)) ? text : [])).join("\n");
  const [pythonLists, packageJson] = [normal(listed(PYTHON_LISTS)), listed(/^package\.json$/)];
  const own = new OwnModules(texts.map(({ path }) => path));
  const { usesTable, base } = readSettings().packages;
  const isSupplied = (ecosystem: Ecosystem, imported: Import) =>
    (usesTable && lookUpInTable(ecosystem, imported).length > 0) ||
    base[ecosystem].some((spec) => provides(ecosystem, nameOf(ecosystem, spec), imported));
  const reported = new Set<string>();
  const report = (name: string, ecosystem: Ecosystem): MatchResult => {
    const id = `${ecosystem} ${name}`;
    if (reported.has(id)) return null;
    reported.add(id);
    return ["undeclared-dependency", describeMissing({ ecosystem, name })];
  };

  const judgeJavaScript = (imported: Import): MatchResult => {
    const name = toNpmPackage(imported.name, own);
    const isMissing = name && !packageJson.includes(`"${name}"`) && !isSupplied("npm", { ...imported, name });
    return isMissing ? report(name, "npm") : null;
  };
  const judgePython = (imported: Import, path: string, declared: string): MatchResult => {
    const [name = ""] = imported.name.split(".");
    if (!isPythonPackage(name) || own.foldersWith(name).length > 0 || isSupplied("python", imported))
      return null;
    const stems = lookUpInTable("python", imported).map((spec) =>
      nameOf("python", spec).replace(/-(python-headless|binary)$/, ""),
    );
    if ([normal(name), ...stems].some((each) => declared.includes(each))) return null;
    return filesWithOutsideImports.has(path)
      ? [
          "outside-folder",
          msg("finding_outside_import", "{name} is imported but isn't in the skill or in requirements.txt.", {
            name,
          }),
        ]
      : report(name, "python");
  };

  return code.flatMap((file) => {
    if (file.kind !== "python" && file.kind !== "javascript") return [];
    const isPython = file.kind === "python";
    const declared = isPython ? pythonLists + normal(INLINE_METADATA.exec(file.text)?.[0] ?? "") : "";
    const findings: Finding[] = [];
    for (const each of (isPython ? readPythonImports : readJavaScriptImports)(file.text)) {
      // A fallback doesn't make up for code that lies outside the skill.
      if (each.isOptional && !(isPython && filesWithOutsideImports.has(file.path))) continue;
      addFinding(
        findings,
        file,
        [each.offset, each.offset],
        isPython ? judgePython(each, file.path, declared) : judgeJavaScript(each),
      );
    }
    return findings;
  });
}
