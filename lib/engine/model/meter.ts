// Reports each model call's tokens to whoever asked for the work, so that the engine needs no database.

import { AsyncLocalStorage } from "node:async_hooks";

import { estimateTokens } from "./estimate-tokens";

export interface TokenUsage {
  inputTokens: number;
  outputTokens: number;
}

export interface ModelCall extends TokenUsage {
  model: string;
  /** The provider didn't say how many tokens it used. */
  isEstimated: boolean;
}

export interface Meter {
  /** Wraps each call, which may use up to about `maxTokens`. It may wait, and throws a `ModelError` to refuse the call. */
  admit: <Result>(maxTokens: number, signal: AbortSignal, call: () => Promise<Result>) => Promise<Result>;
  /** Called after each call that was sent, whatever its outcome. */
  record: (call: ModelCall) => Promise<void>;
}

// Kept on globalThis because Next.js loads this module once for each of its bundles.
const shared = globalThis as { skillyardMeters?: AsyncLocalStorage<Meter> };
const meters = (shared.skillyardMeters ??= new AsyncLocalStorage());

/** Only the innermost meter hears of a call, so none is counted twice. */
export function withMeter<Result>(meter: Meter, work: () => Result): Result {
  return meters.run(meter, work);
}

export function currentMeter(): Meter | undefined {
  return meters.getStore();
}

interface MeteredRequest<Answer> {
  model: string;
  /** All the text that the model reads. */
  input: string;
  maxOutputTokens?: number;
  signal: AbortSignal;
  send: () => Promise<Answer>;
  /** All the text that the model wrote. Left out for an embedding model. */
  outputOf?: (answer: Answer) => string;
}

/** The `usage` of an OpenAI-compatible response, which servers fill in as they please. */
type ReportedUsage = { prompt_tokens?: unknown; completion_tokens?: unknown; total_tokens?: unknown };

/** Sends one request to a model, and reports its tokens to the current meter. */
export function sendMetered<Answer extends { usage?: ReportedUsage | null }>(
  request: MeteredRequest<Answer>,
): Promise<{ answer: Answer; usage: TokenUsage }> {
  const { input, maxOutputTokens = 0, signal } = request;
  const meter = currentMeter();
  const call = () => sendAndRecord(request, meter);
  return meter ? meter.admit(estimateTokens(input) + maxOutputTokens, signal, call) : call();
}

async function sendAndRecord<Answer extends { usage?: ReportedUsage | null }>(
  request: MeteredRequest<Answer>,
  meter: Meter | undefined,
): Promise<{ answer: Answer; usage: TokenUsage }> {
  const { model, input, signal } = request;
  const wasStopped = signal.aborted;
  const answer = await request.send().catch(async (error: unknown) => {
    // A provider doesn't charge for a request that it refuses. It does for one that we stopped waiting for.
    const inputTokens = signal.aborted ? estimateTokens(input) : 0;
    if (!wasStopped)
      await meter?.record({ model, inputTokens, outputTokens: 0, isEstimated: signal.aborted });
    throw error;
  });
  const { isEstimated, ...usage } = usageOf(request, answer);
  await meter?.record({ model, isEstimated, ...usage });
  return { answer, usage };
}

/** More than any model reads or writes in one call. */
const MAX_COUNT = 100_000_000;

/** Zero is the placeholder of servers that don't count. */
function asCount(value: unknown): number | undefined {
  return Number.isInteger(value) && Number(value) > 0 && Number(value) <= MAX_COUNT
    ? Number(value)
    : undefined;
}

function usageOf<Answer extends { usage?: ReportedUsage | null }>(
  { input, outputOf }: MeteredRequest<Answer>,
  answer: Answer,
): Omit<ModelCall, "model"> {
  const reported = answer?.usage ?? {};
  const total = asCount(reported.total_tokens);
  if (!outputOf) {
    const read = asCount(reported.prompt_tokens) ?? total;
    return { inputTokens: read ?? estimateTokens(input), outputTokens: 0, isEstimated: !read };
  }
  const read = asCount(reported.prompt_tokens);
  // Some providers count reasoning in the total alone, and charge for it as output.
  const written = Math.max(asCount(reported.completion_tokens) ?? 0, read && total ? total - read : 0);
  const outputTokens = written || estimateTokens(outputOf(answer));
  return {
    inputTokens: read ?? estimateTokens(input),
    outputTokens,
    isEstimated: !read || outputTokens !== written,
  };
}
