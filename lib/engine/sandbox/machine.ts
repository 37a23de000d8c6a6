import { satisfies } from "@renovatebot/pep440";
import { uniqBy } from "es-toolkit";
import { z } from "zod";

import type { Language } from "@/lib/engine/bundle/manifest/executor";
import type { Needs } from "@/lib/engine/bundle/manifest/needs";

import { describeMissingProgram, toolOf } from "./tools/document-tools";

const MAX_PROGRAMS_DESCRIBED = 6;

const sandboxObstacle = z.object({ cause: z.string(), remedy: z.string() });
export type SandboxObstacle = z.output<typeof sandboxObstacle>;

const toolCheck = z.object({ name: z.string(), works: z.boolean(), detail: z.string() });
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
): string | null {
  const obstacle = machine.sandbox[language];
  if (obstacle) return `${obstacle.cause} ${obstacle.remedy}`;
  const { python } = machine.versions;
  const unmet = pythonVersions.find((range) => !python || !satisfies(python, range));
  if (unmet) return `It needs Python ${unmet}, and there is ${python ?? "none"}.`;
  const missing = programs.filter((name) => !machine.programs.includes(name));
  if (missing.length > 0) return describeMissingPrograms(machine, missing);
  if (packages.python.length > 0 && !machine.installers.pip)
    return "It needs Python packages, and there is no pip to install them.";
  if (Object.keys(packages.npm).length > 0 && !machine.installers.npm)
    return "It needs npm packages, and there is no npm to install them.";
  return null;
}

/** Says why a machine lacks these programs, and how to get them. One program speaks for all of its tool's. */
export function describeMissingPrograms(machine: Machine, programs: string[]): string {
  const nameOf = (program: string) => toolOf(program)?.name ?? program;
  const sentences = uniqBy(programs, nameOf).map((program) => {
    const check = machine.tools.find(({ name, works }) => !works && name === nameOf(program));
    return check ? `The program ${program} is unavailable. ${check.detail}` : describeMissingProgram(program);
  });
  return sentences.slice(0, MAX_PROGRAMS_DESCRIBED).join(" ");
}
