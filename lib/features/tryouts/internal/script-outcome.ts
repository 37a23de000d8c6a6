import type { RunView } from "@/lib/features/runs/shared/run-view";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Message } from "@/lib/platform/messages/message";

export type RunScript = (input: JsonObject, signal: AbortSignal) => Promise<ScriptOutcome>;

/** How a script's run ended, whether or not it is a stored run. */
export interface ScriptOutcome extends Pick<RunView, "status" | "result" | "log"> {
  runId?: string;
  error: Message | null;
  effects: { capability: string; target: string }[];
  refusedCalls: { reason: string }[];
  artifacts: { name: string; size: number; read: () => Promise<Uint8Array> }[];
}
