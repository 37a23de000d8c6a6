import { runAgent, type AgentOutcome, type AgentTask } from "@/lib/engine/model/agent-loop";
import type { AgentLimits, Exchange } from "@/lib/engine/model/agent-steps";
import { withModelUsage } from "@/lib/features/insights/costs/shared/model-usage";
import type { Person } from "@/lib/platform/kernel/actor";
import { LIMITS } from "@/lib/platform/limits";

import { readTool } from "../internal/read-tool";
import { runTool } from "../internal/run-tool";
import { systemPrompt } from "../internal/system-prompt";
import { type NamedFile, WorkingFiles } from "../internal/working-files";
import type { Subject } from "./subject";

export type { NamedFile };

export const TRY_LIMITS: AgentLimits = {
  steps: LIMITS.trySteps,
  tokens: LIMITS.tryTokens,
  seconds: LIMITS.trySeconds,
  toolOutputLength: LIMITS.tryToolOutputLength,
};

interface Conversation {
  /** Null asks the same model with no skill. */
  subject: Subject | null;
  person: Person;
  prompt: string;
  /** The user's files, which the model can read and scripts get. */
  files?: NamedFile[];
  history?: Exchange[];
  /** What the model's calls are counted under. The subject's skill and version, and the person, are added. */
  usage: Parameters<typeof withModelUsage>[0];
  limits?: Partial<AgentLimits>;
  onStep?: AgentTask["onStep"];
  signal: AbortSignal;
}

/**
 * Has the model answer one prompt, in a worker. `files` are those that scripts wrote. It throws a `ModelError` if the
 * model fails or the budget is used up, and the signal's reason if that is aborted.
 */
export async function converse(conversation: Conversation): Promise<AgentOutcome & { files: NamedFile[] }> {
  const { subject, person, prompt, files = [], history = [], onStep = () => {}, signal } = conversation;
  const working = new WorkingFiles(files);
  const scope = {
    personId: person.id,
    client: person.client,
    ...(subject?.skillId && { skillId: subject.skillId }),
    ...(subject?.versionId && { versionId: subject.versionId }),
    ...conversation.usage,
  };
  const outcome = await runAgent({
    system: systemPrompt(subject, working),
    history,
    prompt,
    tools: [readTool(subject, working), subject && runTool(subject, person, working)].filter(
      (tool) => tool !== null,
    ),
    limits: { ...TRY_LIMITS, ...conversation.limits },
    signal,
    aroundCall: (call) => withModelUsage(scope, call),
    onStep,
  });
  return { ...outcome, files: working.written };
}
