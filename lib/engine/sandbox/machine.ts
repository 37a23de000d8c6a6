import { satisfies } from "@renovatebot/pep440";
import { uniqBy } from "es-toolkit";
import { z } from "zod";

import type { Language } from "@/lib/engine/bundle/manifest/executor";
import type { Needs } from "@/lib/engine/bundle/manifest/needs";
import { type Message, msg, sentences, verbatimText } from "@/lib/platform/messages/message";
import { storedMessage } from "@/lib/platform/messages/stored";

import { describeMissingProgram, toolOf } from "./tools/document-tools";

const MAX_PROGRAMS_DESCRIBED = 6;

const sandboxObstacle = z.object({ cause: storedMessage, remedy: storedMessage });
export type SandboxObstacle = z.output<typeof sandboxObstacle>;

/** A program's or a tool's `name` is verbatim. */
const toolCheck = z.object({ name: storedMessage, works: z.boolean(), detail: storedMessage });
export type ToolCheck = z.output<typeof toolCheck>;

const byLanguage = <Value extends z.ZodType>(value: Value) =>
  z.object({ python: value, javascript: value, shell: value });

/** What a machine can run. Each worker stores its own. */
export const machineSchema = z.object({
  name: z.string(),
  platform: z.string(),
  /** Why the machine can't run a language, or null if it can. */
  sandbox: byLanguage(sandboxObstacle.nullable()),
  versions: byLanguage(z.string().nullable()),
  installers: z.object({ pip: z.boolean(), npm: z.boolean() }),
  /** The programs that a skill with `process.spawn` can start. */
  programs: z.array(z.string()),
  /** What is known of its fonts and programs. A worker adds most of these a few seconds after it starts. */
  tools: z.array(toolCheck).default([]),
});
export type Machine = z.output<typeof machineSchema>;

/** The first requirement of a skill that this machine doesn't meet, as a sentence. Null if it meets them all. */
export function findMissingRequirement(
  machine: Machine,
  language: Language,
  { programs, pythonVersions, packages }: Needs,
): Message | null {
  const obstacle = machine.sandbox[language];
  if (obstacle) return sentences(obstacle.cause, obstacle.remedy);
  const { python } = machine.versions;
  const unmet = pythonVersions.find((range) => !python || !satisfies(python, range));
  if (unmet)
    return python
      ? msg("machine_python_mismatch", "The skill needs Python {range}, but {version} is installed.", {
          range: unmet,
          version: python,
        })
      : msg("machine_lacks_python", "The skill needs Python {range}, but Python is not installed.", {
          range: unmet,
        });
  const missing = programs.filter((name) => !machine.programs.includes(name));
  if (missing.length > 0) return describeMissingPrograms(machine, missing);
  if (packages.python.length > 0 && !machine.installers.pip)
    return msg("machine_lacks_pip", "The skill needs Python packages, but pip is not installed.");
  if (Object.keys(packages.npm).length > 0 && !machine.installers.npm)
    return msg("machine_lacks_npm", "The skill needs npm packages, but npm is not installed.");
  return null;
}

/** Says why a machine lacks these programs, and how to get them. One program speaks for all of its tool's. */
export function describeMissingPrograms(machine: Machine, programs: string[]): Message {
  const [first, ...rest] = uniqBy(programs, toolNameOf)
    .slice(0, MAX_PROGRAMS_DESCRIBED)
    .map((program) => {
      const check = findFailedCheck(machine, program);
      return check
        ? msg("program_unavailable", "The program {program} is unavailable. {cause}", {
            program,
            cause: check.detail,
          })
        : describeMissingProgram(program);
    });
  return sentences(first!, ...rest);
}

const toolNameOf = (program: string) => toolOf(program)?.name ?? program;

export function findFailedCheck({ tools }: Machine, program: string): ToolCheck | undefined {
  return tools.find(({ name, works }) => !works && verbatimText(name) === toolNameOf(program));
}
