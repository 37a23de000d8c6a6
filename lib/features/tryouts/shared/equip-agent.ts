// What the model is told and given. It needs no database, so the command line evaluates a folder in the same way.

import type { AgentLimits } from "@/lib/engine/model/agent-steps";
import { dryRun, type DryRunSetup } from "@/lib/features/runs/execution/dry-run";
import type { JsonObject } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import type { Message } from "@/lib/platform/messages/message";

import { readTool } from "../internal/read-tool";
import { runTool } from "../internal/run-tool";
import type { RunScript, ScriptOutcome } from "../internal/script-outcome";
import { systemPrompt } from "../internal/system-prompt";
import { type NamedFile, WorkingFiles } from "../internal/working-files";
import type { Subject } from "./subject";

export { isTestFile } from "../internal/system-prompt";

export const TRY_LIMITS: AgentLimits = {
  steps: LIMITS.trySteps,
  tokens: LIMITS.tryTokens,
  seconds: LIMITS.trySeconds,
  toolOutputLength: LIMITS.tryToolOutputLength,
};

export function equipAgent(subject: Subject | null, files: NamedFile[], runScript: RunScript) {
  const working = new WorkingFiles(files);
  const tools = [readTool(subject, working), subject && runTool(subject, working, runScript)];
  return { system: systemPrompt(subject, working), tools: tools.filter((tool) => tool !== null), working };
}

/** Runs a script in this process's sandbox, and stores no run. */
export async function dryRunScript(setup: DryRunSetup, input: JsonObject): Promise<ScriptOutcome> {
  const artifacts: ScriptOutcome["artifacts"] = [];
  let error: Message | null = null;
  const run = await dryRun(setup, input, {
    onArtifact({ path, content }) {
      // A conversation has no room for a larger one, and never reads it.
      const bytes = content.size > LIMITS.tryFileBytes ? new Uint8Array() : content.read();
      artifacts.push({ name: path, size: content.size, read: async () => bytes });
    },
    onError: ({ message }) => (error = message),
  });
  setup.signal.throwIfAborted();
  return { ...run, error, artifacts };
}
