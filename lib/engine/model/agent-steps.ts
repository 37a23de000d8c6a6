// What an agent did, as it is stored and shown, and as the model reads it again.

import type { OpenAI } from "openai";
import { z } from "zod";

import { isObject, type JsonObject } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { storedMessage } from "@/lib/platform/messages/stored";

export const textStep = z.object({ kind: z.literal("text"), text: z.string() });

export const toolStep = z.object({
  kind: z.literal("tool"),
  tool: z.string(),
  input: z.string().describe("The arguments, as the model wrote them"),
  output: z.string().nullable().describe("What the model was told. Null until the call has ended."),
  isTruncated: z.boolean(),
  error: storedMessage.nullable(),
  runId: z.string().nullable(),
});

export const agentSteps = z.array(z.discriminatedUnion("kind", [textStep, toolStep]));
export type AgentStep = z.output<typeof agentSteps>[number];

/** `answer_length` is the model's own limit on one response. */
export const STOP_CAUSES = ["steps", "tokens", "time", "answer_length"] as const;
export type StopCause = (typeof STOP_CAUSES)[number];

export interface AgentLimits {
  /** Tool calls. */
  steps: number;
  /** Input and output, over all calls to the model. */
  tokens: number;
  seconds: number;
  toolOutputLength: number;
}

/** An earlier prompt, and what came of it. */
export interface Exchange {
  prompt: string;
  steps: AgentStep[];
  answer: string;
}

export type AgentMessage = OpenAI.ChatCompletionMessageParam & { content: string };

/** Every call gets a result and every prompt an answer, since servers refuse a history that lacks one. */
export function toMessages(history: Exchange[]): AgentMessage[] {
  const messages: AgentMessage[] = [];
  for (const { prompt, steps, answer } of history) {
    messages.push({ role: "user", content: prompt });
    for (const [at, step] of steps.entries()) {
      if (step.kind === "text") continue;
      const before = steps[at - 1];
      // Mistral takes only ids of nine letters and digits.
      const id = `call${String(messages.length).padStart(5, "0")}`;
      const call = {
        name: step.tool,
        arguments: parseArguments(step.input) ? step.input.trim() || "{}" : "{}",
      };
      messages.push(
        {
          role: "assistant",
          content: before?.kind === "text" ? before.text : "",
          tool_calls: [{ id, type: "function", function: call }],
        },
        { role: "tool", tool_call_id: id, content: step.output ?? "[Stopped before it ended.]" },
      );
    }
    messages.push({ role: "assistant", content: answer || "[Stopped before an answer.]" });
  }
  return messages;
}

/** Some models send nothing for a tool that needs no arguments. */
export function parseArguments(written: string): JsonObject | null {
  try {
    const input = parseJson(written.trim() || "{}");
    return isObject(input) ? input : null;
  } catch {
    return null;
  }
}
