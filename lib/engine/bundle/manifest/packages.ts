// The packages that a version needs. Only names and versions are taken: an option, a URL or a path could make the
// installer run code outside the sandbox.

import semver from "semver";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";

import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { readText } from "@/lib/platform/text/text";

import { invalidSkill, unreadableText } from "../invalid-skill";
import { parseLenientJson } from "../lenient-json";
import { ancestorFolders, baseName, parentFolder } from "../upload/paths";
import { languageOf } from "./executor";
import type { Manifest } from "./manifest";

export type Packages = Manifest["needs"]["packages"];

export const INLINE_METADATA = /^# \/\/\/ script *\n((?:#.*\n){0,200}?)# \/\/\/ *$/m;
const REQUIREMENT =
  /^[a-z\d][\w.-]*(?<!\.(?:whl|zip|tar|gz|bz2|xz|tgz))(?![\w.-]) ?(\[[\w., -]*\])?[\w\s.,<>=!~*+()]*(;[\w\s.,<>=!~*'"()-]*)?$/i;
const ADDRESS = /^(-e |\.|[\w+]+:\/\/|[\w.,[\]-]+ ?@)/;
const NPM_NAME = /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/i;

const inlineMetadata = z.object({
  dependencies: z.array(z.string()).default([]),
  "requires-python": z.string().optional(),
});
const packageJson = z.object({ dependencies: z.record(z.string(), z.string()).default({}) });

const unsupportedEntry = (path: string, entry: string) =>
  invalidSkill(
    msg(
      "package_entry_unsupported",
      "{file} lists {entry}, but only package names and versions are supported.",
      { file: path, entry: JSON.stringify(entry.slice(0, 100)) },
    ),
  );

export function isRequirement(text: string): boolean {
  return text.length <= 500 && !/\n|\s-/.test(text) && REQUIREMENT.test(text);
}

export function isNpmDependency(name: string, range: string): boolean {
  return NPM_NAME.test(name) && (range === "latest" || semver.validRange(range) !== null);
}

/**
 * Reads the package lists beside and above the entrypoints, and the entrypoints' inline metadata. With
 * `skipsAddresses`, a package that is named by a URL or a path is left out, so that it stops only the scripts that
 * import it. An option is always refused, because it may change what the other names mean.
 */
export function readPackages(
  files: { path: string; bytes: Uint8Array }[],
  entrypoints: string[],
  { skipsAddresses }: { skipsAddresses: boolean },
): Packages & { pythonVersions: string[] } {
  const folders = new Set(entrypoints.flatMap(ancestorFolders));
  const isBeside = (path: string, name: string) => folders.has(parentFolder(path)) && baseName(path) === name;
  const found = { python: [] as string[], npm: {}, pythonVersions: [] as string[] };
  const languages = new Set(entrypoints.map(languageOf));
  const uses = (language: "python" | "javascript") => languages.has(language) || languages.has("shell");

  for (const { path, bytes } of files) {
    const text = () => {
      const read = bytes.length <= LIMITS.manifestBytes && readText(bytes);
      if (typeof read !== "string") throw invalidSkill(unreadableText(path));
      return read;
    };
    if (uses("python") && isBeside(path, "requirements.txt")) {
      found.python.push(
        ...readRequirements(path, text().replaceAll("\\\n", " ").split("\n"), skipsAddresses),
      );
    } else if (uses("javascript") && isBeside(path, "package.json")) {
      Object.assign(found.npm, readNpmList(path, text(), skipsAddresses));
    } else if (languageOf(path) === "python" && entrypoints.includes(path)) {
      const { dependencies, "requires-python": python } = readInlineMetadata(path, readText(bytes) ?? "");
      found.python.push(...readRequirements(path, dependencies, skipsAddresses));
      if (python) found.pythonVersions.push(python);
    }
  }
  const python = [...new Set(found.python)].toSorted();
  if (python.length + Object.keys(found.npm).length > LIMITS.dependencies)
    throw invalidSkill(
      msg("skill_too_many_packages", "The skill lists more than the limit of {max} packages.", {
        max: LIMITS.dependencies,
      }),
    );
  return { ...found, python };
}

function readRequirements(path: string, lines: string[], skipsAddresses: boolean): string[] {
  return lines.flatMap((line) => {
    const [requirement = "", ...hashes] = line
      .replace(/(^|\s)#.*/, "")
      .trim()
      .split(/\s--hash[= ]/)
      .map((part) => part.trim());
    if (!requirement) return [];
    if (skipsAddresses && ADDRESS.test(requirement)) return [];
    if (!isRequirement(requirement) || !hashes.every((hash) => /^sha\d+:[\da-f]+$/.test(hash)))
      throw unsupportedEntry(path, line.trim());
    return [requirement, ...hashes].join(" --hash=");
  });
}

export function readInlineMetadata(path: string, code: string): z.output<typeof inlineMetadata> {
  try {
    return inlineMetadata.parse(parseToml(INLINE_METADATA.exec(code)?.[1]?.replace(/^# ?/gm, "") ?? ""));
  } catch {
    throw invalidSkill(
      msg(
        "script_metadata_invalid",
        'The "# /// script" block in {file} must be valid TOML with a list of dependencies.',
        { file: path },
      ),
    );
  }
}

function readNpmList(path: string, text: string, skipsAddresses: boolean): Packages["npm"] {
  const { value, error } = parseLenientJson(text);
  const parsed = packageJson.safeParse(value);
  if (!parsed.success || error)
    throw invalidSkill(
      msg("package_json_invalid", "{file} must be valid JSON that lists its dependencies by name.", {
        file: path,
      }),
    );
  const entries = Object.entries(parsed.data.dependencies);
  const unsupported = entries.find((entry) => !isNpmDependency(...entry));
  if (unsupported && !skipsAddresses) throw unsupportedEntry(path, unsupported.join(": "));
  return Object.fromEntries(entries.filter((entry) => isNpmDependency(...entry)));
}
