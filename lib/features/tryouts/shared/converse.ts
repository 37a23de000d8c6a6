import { runAgent, type AgentOutcome, type AgentTask } from "@/lib/engine/model/agent-loop";
import type { AgentLimits, Exchange } from "@/lib/engine/model/agent-steps";
import { withModelUsage } from "@/lib/features/insights/costs/shared/model-usage";
import type { Person } from "@/lib/platform/kernel/actor";

import { runPublished, runWithSubjectFiles } from "../internal/run-published";
import { runUnreviewed } from "../internal/run-unreviewed";
import type { RunScript } from "../internal/script-outcome";
import type { NamedFile } from "../internal/working-files";
import { equipAgent, isTestFile, TRY_LIMITS } from "./equip-agent";
import type { Subject } from "./subject";

export type { NamedFile };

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
  /** Keeps evals/ from the skill's scripts too, through which the model could read the expected answers. */
  hidesEvals?: boolean;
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
  const { system, tools, working } = equipAgent(subject, files, scriptRunner(conversation));
  const scope = {
    personId: person.id,
    client: person.client,
    ...(subject?.skillId && { skillId: subject.skillId }),
    ...(subject?.versionId && { versionId: subject.versionId }),
    ...conversation.usage,
  };
  const outcome = await runAgent({
    system,
    history,
    prompt,
    tools,
    limits: { ...TRY_LIMITS, ...conversation.limits },
    signal,
    aroundCall: (call) => withModelUsage(scope, call),
    onStep,
  });
  return { ...outcome, files: working.written };
}

function scriptRunner({ subject: whole, person, hidesEvals }: Conversation): RunScript {
  return (input, signal) => {
    const { scripts, manifest, files } = whole!;
    const subject = { ...whole!, files: files.filter(({ path }) => !hidesEvals || !isTestFile(path)) };
    if (scripts.kind === "unreviewed")
      return runUnreviewed(subject, scripts.packagesFrom, person, input, signal);
    if (scripts.kind !== "published")
      throw new Error("A skill whose scripts can't run was given the tool for them");
    // A chain or a prompt template has no code that could read a file.
    return hidesEvals && manifest.executor
      ? runWithSubjectFiles(subject, scripts.version, person, input, signal)
      : runPublished(scripts.version, person, input, signal);
  };
}
