import { validRange } from "@renovatebot/pep440";

import { placeholderNames, templateProblem } from "@/lib/engine/templates/template";
import { Refusal } from "@/lib/platform/errors/errors";
import { isObject } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { readText } from "@/lib/platform/text/text";

import { invalidSkill, problemIn, unreadableText } from "../invalid-skill";
import { commandOf } from "./commands";
import { languageOf } from "./executor";
import type { Manifest } from "./manifest";
import { readPackages } from "./packages";
import { findUsedTools } from "./used-tools";

export type Needs = Manifest["needs"];

type ManifestParts = Omit<Manifest, "describedInputs" | "needs">;

export function readNeeds(
  manifest: ManifestParts,
  { programs, python }: { programs: string[]; python?: string },
  files: { path: string; bytes: Uint8Array }[],
): Needs {
  const { executor, scripts } = manifest;
  // What a skill lists is for its own code, and must not stop a command.
  const entrypoints = executor && !commandOf(executor.file) ? [executor.file, ...scripts] : [];
  try {
    assertRunnable(manifest, files);
    const { pythonVersions, ...packages } = readPackages(files, entrypoints, {
      skipsAddresses: scripts.length > 1,
    });
    // A bare "3.10" means that or newer.
    const ranges = [
      ...(python ? [python.replace(/^([\d.]+)\+?$/, ">=$1")] : []),
      ...(scripts.length > 1 ? [] : pythonVersions),
    ];
    const unreadable = ranges.find((range) => !validRange(range));
    if (unreadable)
      throw invalidSkill(
        msg(
          "python_range_invalid",
          'The required Python version, {range}, is not a valid range such as ">=3.10".',
          { range: JSON.stringify(unreadable.slice(0, 100)) },
        ),
      );
    const usedTools = executor ? findUsedTools(files) : [];
    return { programs, usedTools, pythonVersions: ranges, packages, flaw: null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return {
      programs,
      usedTools: [],
      pythonVersions: [],
      packages: { python: [], npm: {} },
      flaw: error.reason,
    };
  }
}

function assertRunnable(
  { executor, prompt, grants, inputSchema }: ManifestParts,
  files: { path: string; bytes: Uint8Array }[],
): void {
  if (executor && !languageOf(executor.file))
    throw invalidSkill(
      msg(
        "language_unsupported",
        "The entrypoint is {file}, but only Python, JavaScript, TypeScript and shell scripts can run.",
        { file: executor.file },
      ),
    );
  if (!prompt) return;
  if (!grants.capabilities.includes("llm.chat"))
    throw invalidSkill(
      msg("prompt_denies_model", "The skill is a prompt template, but its permissions deny llm.chat."),
    );
  const { bytes } = files.find(({ path }) => path === prompt.file)!;
  const template = bytes.length <= LIMITS.manifestBytes ? readText(bytes) : null;
  if (template === null) throw invalidSkill(unreadableText(prompt.file));
  const problem = templateProblem(template);
  if (problem) throw invalidSkill(problemIn(prompt.file, problem));
  // An unknown placeholder would be rendered as empty text, and the model would answer anyway.
  const { properties, additionalProperties } = inputSchema;
  const unknown =
    additionalProperties === false &&
    placeholderNames(template).find((name) => !isObject(properties) || !(name in properties));
  if (unknown)
    throw invalidSkill(
      msg(
        "prompt_unknown_parameter",
        "{file} has a placeholder for {name}, which is not one of the skill's parameters.",
        { file: prompt.file, name: unknown },
      ),
    );
}
