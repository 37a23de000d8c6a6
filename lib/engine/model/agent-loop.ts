// Lets the chat model call tools until it answers, within limits.

import type { OpenAI } from "openai";

import type { JsonObject } from "@/lib/platform/json/json";
import { type Message, msg, verbatim } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";
import { readSettings } from "@/lib/platform/settings/settings";
import { toStorableText, truncate } from "@/lib/platform/text/text";

import {
  type AgentLimits,
  type AgentMessage,
  type AgentStep,
  type Exchange,
  parseArguments,
  type StopCause,
  toMessages,
} from "./agent-steps";
import { estimateTokens } from "./estimate-tokens";
import type { TokenUsage } from "./meter";
import { complete, CONTENT_FILTERED, ModelError, NO_MODEL, NO_TEXT, unexpectedAnswer } from "./model";
import { withoutReasoning } from "./model-quirks";

export interface ToolResult {
  /** What the model reads. */
  output: string;
  /** Why the call failed, for the person who watches. */
  error?: Message;
  runId?: string;
}

export interface AgentTool {
  name: string;
  description: string;
  parameters: JsonObject;
  call: (input: JsonObject, signal: AbortSignal) => Promise<ToolResult>;
}

export interface AgentTask {
  system: string;
  history: Exchange[];
  prompt: string;
  tools: AgentTool[];
  limits: AgentLimits;
  /** Aborting it throws its reason. */
  signal: AbortSignal;
  /** Wraps each call to the model. */
  aroundCall: <Result>(call: () => Promise<Result>) => Promise<Result>;
  /** Called when a step starts and when it ends. */
  onStep: (progress: Pick<AgentOutcome, "steps" | "usage">) => unknown;
}

export interface AgentOutcome {
  /** Empty if a limit came before any answer. */
  answer: string;
  steps: AgentStep[];
  usage: TokenUsage;
  /** Null if the model finished by itself. */
  stoppedBy: StopCause | null;
}

export function runAgent(task: AgentTask): Promise<AgentOutcome> {
  return new AgentLoop(task).run();
}

export function toolError(error: Message): ToolResult {
  return { output: `Error: ${inEnglish(error)}`, error };
}

class AgentLoop {
  readonly #steps: AgentStep[] = [];
  readonly #usage: TokenUsage = { inputTokens: 0, outputTokens: 0 };
  readonly #messages: AgentMessage[];
  readonly #signal: AbortSignal;
  #toolCalls = 0;

  constructor(private readonly task: AgentTask) {
    const { system, history, prompt, limits, signal } = task;
    this.#messages = [
      { role: "system", content: system },
      ...toMessages(history),
      { role: "user", content: prompt },
    ];
    this.#signal = AbortSignal.any([signal, AbortSignal.timeout(limits.seconds * 1000)]);
  }

  async run(): Promise<AgentOutcome> {
    try {
      for (;;) {
        this.#signal.throwIfAborted();
        const outcome = await this.#takeTurn();
        if (outcome) return outcome;
      }
    } catch (error) {
      this.task.signal.throwIfAborted();
      if (this.#signal.aborted) return this.#end("time");
      throw error;
    }
  }

  /** Asks the model once, and makes its calls. Null if it must be asked again. */
  async #takeTurn(): Promise<AgentOutcome | null> {
    const { model } = readSettings();
    if (!model) throw new ModelError(NO_MODEL);
    const tools = this.task.tools.map(({ name, description, parameters }) => ({
      type: "function" as const,
      function: { name, description, parameters },
    }));
    const promptTokens = estimateTokens(JSON.stringify([this.#messages, tools]));
    const { inputTokens, outputTokens } = this.#usage;
    const tokensLeft = this.task.limits.tokens - inputTokens - outputTokens - promptTokens;
    if (tokensLeft <= 0) return this.#end("tokens");

    const request = {
      model: model.name,
      messages: this.#messages,
      temperature: model.temperature,
      max_tokens: Math.min(model.maxTokens, tokensLeft),
      ...(tools.length > 0 && { tools }),
    };
    const { choices, tokens } = await this.task.aroundCall(() => complete(request, { signal: this.#signal }));
    const { message, finish_reason: finish } = choices[0] ?? {};
    if (!message) throw unexpectedAnswer("chat");
    this.#usage.inputTokens += tokens.inputTokens;
    this.#usage.outputTokens += tokens.outputTokens;

    const text = toStorableText(withoutReasoning(typeof message.content === "string" ? message.content : ""));
    if (finish === "content_filter") throw new ModelError(CONTENT_FILTERED);
    if (finish === "length")
      return this.#end(tokensLeft < model.maxTokens ? "tokens" : "answer_length", text);
    const calls = (message.tool_calls ?? []) as OpenAI.ChatCompletionMessageFunctionToolCall[];
    if (!Array.isArray(calls) || calls.some((call) => typeof call?.function?.name !== "string"))
      throw unexpectedAnswer("chat");
    if (calls.length === 0) {
      if (text) return this.#end(null, text);
      throw new ModelError(message.refusal ? verbatim(toStorableText(message.refusal)) : NO_TEXT);
    }

    if (text) this.#steps.push({ kind: "text", text });
    // Sent back whole, because some servers need their own fields again, such as `reasoning_content`.
    this.#messages.push({ ...message, role: "assistant", content: text });
    for (const call of calls) {
      if (this.#toolCalls++ >= this.task.limits.steps) return this.#end("steps");
      this.#messages.push({ role: "tool", tool_call_id: call.id, content: await this.#callTool(call) });
    }
    return null;
  }

  async #callTool({ function: call }: OpenAI.ChatCompletionMessageFunctionToolCall): Promise<string> {
    const written =
      typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments ?? {});
    const step: AgentStep = {
      kind: "tool",
      tool: toStorableText(truncate(call.name, 64)),
      input: toStorableText(written),
      output: null,
      isTruncated: false,
      error: null,
      runId: null,
    };
    this.#steps.push(step);
    await this.#report();
    this.#signal.throwIfAborted();

    const tool = this.task.tools.find(({ name }) => name === call.name);
    const input = parseArguments(written);
    const { output, error, runId } = !tool
      ? toolError(msg("agent_tool_unknown", "There is no tool named {name}.", { name: step.tool }))
      : !input
        ? toolError(msg("agent_arguments_invalid", "The tool's arguments must be a JSON object."))
        : await tool.call(input, this.#signal);
    const { toolOutputLength: max } = this.task.limits;
    const isTruncated = output.length > max;
    const note = isTruncated ? `\n[Truncated to ${max} of ${output.length} characters.]` : "";
    step.output = toStorableText(truncate(output, max)) + note;
    Object.assign(step, { isTruncated, error: error ?? null, runId: runId ?? null });
    await this.#report();
    return step.output;
  }

  #report(): unknown {
    return this.task.onStep(structuredClone({ steps: this.#steps, usage: this.#usage }));
  }

  #end(stoppedBy: StopCause | null, answer = ""): AgentOutcome {
    return { answer, steps: this.#steps, usage: this.#usage, stoppedBy };
  }
}
