// A snippet is a caller's own code, run as a script with a skill's files and packages, and with none of its grants.

import type { JsonObject } from "@/lib/platform/json/json";

import type { Language } from "./executor";
import type { Manifest } from "./manifest";
import { NO_GRANTS } from "./risk";
import { SCRIPT_LIMITS } from "./scripts";

export const SNIPPET_LANGUAGES = ["python", "javascript", "shell"] as const satisfies Language[];

/** In the skill's top folder, so that a snippet imports the skill's modules as an entrypoint there would. */
const SNIPPET_FILES: Record<Language, string> = {
  python: "__snippet__.py",
  javascript: "__snippet__.cjs",
  shell: "__snippet__.sh",
};

/** It has no `args` or `stdin`, so that a policy's rule about a script's arguments can't be met by leaving them empty. */
export const SNIPPET_SCHEMA: JsonObject = {
  type: "object",
  properties: {
    language: { type: "string", enum: [...SNIPPET_LANGUAGES] },
    code: { type: "string" },
    files: { type: "array", items: { type: "string", format: "file" } },
  },
  required: ["language", "code"],
  additionalProperties: false,
};

export function isSnippetFile(path: string): boolean {
  return path.startsWith("__snippet__.");
}

/** A pruned run's input is empty. */
export function snippetLanguageOf({ language }: JsonObject): Language {
  return SNIPPET_LANGUAGES.find((each) => each === language) ?? "python";
}

/** Lists every field, so that a new one is never inherited by accident. */
export function toSnippetManifest(skill: Manifest, language: Language): Manifest {
  return {
    inputSchema: SNIPPET_SCHEMA,
    chain: null,
    returns: null,
    grants: { ...NO_GRANTS, capabilities: ["process.spawn"] },
    approval: { summary: null, expiresInSeconds: skill.approval.expiresInSeconds, sampleAnswers: [] },
    executor: {
      file: SNIPPET_FILES[language],
      function: null,
      args: [],
      stdin: "",
      timeoutSeconds: Math.max(skill.executor?.timeoutSeconds ?? 0, SCRIPT_LIMITS.timeoutSeconds),
      memoryMb: Math.max(skill.executor?.memoryMb ?? 0, SCRIPT_LIMITS.memoryMb),
    },
    // So that it runs as a plain script, which gets a private /tmp.
    scripts: [SNIPPET_FILES[language]],
    commands: [],
    retry: null,
    fallback: { skill: null, cache: false, message: null },
    prompt: null,
    model: { name: null, temperature: null, maxTokens: null },
    concurrency: skill.concurrency,
    describedInputs: [],
    // What keeps the skill's own entrypoint from running need not stop a snippet.
    needs: { ...skill.needs, programs: [], flaw: null },
  };
}
