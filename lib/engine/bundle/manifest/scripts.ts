// Most real skills have scripts and no manifest. Such a skill is run as {script, args, stdin, files}.

import type { JsonObject } from "@/lib/platform/json/json";

import { launcherPathOf } from "./commands";
import type { Executor } from "./executor";
import { isInUsualPlace } from "./find-scripts";
import type { Manifest } from "./manifest";
import { SCRIPT_DESCRIPTION } from "./script-input";

/** Such scripts were written with no limit in mind, and often start LibreOffice or load pandas. */
export const SCRIPT_LIMITS = { timeoutSeconds: 120, memoryMb: 1024 };

/** Whether a run chooses among the skill's scripts and commands. */
export function hasPlainScripts({ scripts, commands = [] }: Pick<Manifest, "scripts" | "commands">): boolean {
  return scripts.length + commands.length > 0;
}

export function scriptInputSchema(scripts: string[], commands: string[] = []): JsonObject {
  const usual = scripts.filter(isInUsualPlace);
  const [only, other] = usual.length > 0 ? usual : scripts;
  const hasDefault = only !== undefined && !other;
  return {
    type: "object",
    properties: {
      script: {
        type: "string",
        description: SCRIPT_DESCRIPTION,
        enum: [...scripts, ...commands],
        ...(hasDefault && { default: only }),
      },
      args: {
        type: "array",
        description: "The script's arguments, without shell quotes",
        items: { type: "string" },
        maxItems: 1000,
      },
      stdin: { type: "string", description: "Its standard input" },
      files: {
        type: "array",
        description: "Put in its working folder, under their own names, which may have folders",
        items: { type: "string", format: "file" },
      },
    },
    required: hasDefault ? [] : ["script"],
    additionalProperties: false,
  };
}

/** The executor for a validated input. The caller's text is inserted by templates, so it is never parsed as one. */
export function executorFor(
  manifest: Pick<Manifest, "executor" | "scripts" | "commands">,
  input: JsonObject,
): Executor | null {
  const { executor, scripts, commands } = manifest;
  if (!executor || !hasPlainScripts(manifest)) return executor;
  const command = commands?.find((name) => name === input.script);
  return {
    ...executor,
    file: command
      ? launcherPathOf(command)
      : (scripts.find((script) => script === input.script) ?? executor.file),
    args: Array.isArray(input.args) ? input.args.map((_, index) => `{{ input.args[${index}] }}`) : [],
    stdin: "{{ input.stdin }}",
  };
}
