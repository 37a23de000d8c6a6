import type { Duplex } from "node:stream";

import { z } from "zod";

import { Refusal } from "@/lib/base/errors";
import { type Json, nestsTooDeep } from "@/lib/base/json";
import { formatBytes, LIMITS } from "@/lib/base/limits";

import { type Failure, failure } from "./failure";

/** The worker's side of a run's capabilities. The broker asks it only for those that the run was granted. */
export interface CapabilityHost {
  /** A Refusal goes back to the skill. Any other error ends the run. */
  perform: (capability: string, args: unknown) => Promise<Json>;
  recordDenial: (capability: string) => Promise<void>;
}

/** What the skill said last: its value, or why it has none. Null if it said neither. */
export type Report = { value: Json } | { failure: Failure } | null;

const message = z.discriminatedUnion("type", [
  z.object({ type: z.literal("call"), capability: z.string().regex(/^[\w.-]{1,100}$/), args: z.unknown() }),
  z.object({ type: z.literal("result"), value: z.custom<Json>() }),
  z.object({
    type: z.literal("error"),
    code: z.enum(["skill_error", "invalid_output", "permission_denied", "memory_limit"]),
    message: z.string(),
  }),
]);

// Python puts a space after each comma and colon, so a line can be longer than the result in it.
const MAX_LINE_BYTES = 2 * LIMITS.runResultBytes;

export const resultTooLarge = () =>
  failure(
    "output_limit",
    `The result is larger than ${formatBytes(LIMITS.runResultBytes)}, which is the limit.`,
  );

/** Answers a run's calls, one at a time, until it reports its end. Nothing that arrives on the pipe is trusted. */
export async function serveBroker(
  pipe: Duplex,
  granted: string[],
  host: CapabilityHost,
  stopped: AbortSignal,
): Promise<Report> {
  let calls = 0;
  for await (const line of linesOf(pipe)) {
    if (stopped.aborted) break;
    if (line === null) return { failure: resultTooLarge() };
    const request = parseMessage(line);
    if (!request)
      return {
        failure: failure(
          "invalid_output",
          "The skill sent something that is not valid JSON, or nests too deep.",
        ),
      };
    if (request.type === "result") return { value: request.value ?? null };
    if (request.type === "error") return { failure: failure(request.code, request.message) };
    if (++calls > LIMITS.runCapabilityCalls) {
      return {
        failure: failure(
          "output_limit",
          `The run made more than ${LIMITS.runCapabilityCalls} capability calls.`,
        ),
      };
    }
    pipe.write(`${JSON.stringify(await answer(request.capability, request.args))}\n`);
  }
  return null;

  async function answer(capability: string, args: unknown): Promise<object> {
    if (!granted.includes(capability)) {
      await host.recordDenial(capability);
      return { error: { code: "permission_denied", message: `This skill was not granted ${capability}.` } };
    }
    try {
      return { value: await host.perform(capability, args) };
    } catch (error) {
      if (error instanceof Refusal) return { error: { code: error.code, message: error.message } };
      throw error;
    }
  }
}

function parseMessage(line: string): z.output<typeof message> | null {
  try {
    const parsed: unknown = JSON.parse(line);
    return nestsTooDeep(parsed) ? null : message.parse(parsed);
  } catch {
    return null;
  }
}

/** Yields null for a line that is past the limit, which node:readline would go on buffering. */
async function* linesOf(pipe: Duplex): AsyncGenerator<string | null> {
  let pending = "";
  let pendingBytes = 0;
  try {
    for await (const chunk of pipe.setEncoding("utf8") as AsyncIterable<string>) {
      for (const [index, part] of chunk.split("\n").entries()) {
        if (index > 0) {
          yield pending;
          [pending, pendingBytes] = ["", 0];
        }
        pending += part;
        pendingBytes += Buffer.byteLength(part);
        if (pendingBytes > MAX_LINE_BYTES) return yield null;
      }
    }
  } catch {
    // The pipe breaks when the run is killed; the supervisor knows why.
  }
}
