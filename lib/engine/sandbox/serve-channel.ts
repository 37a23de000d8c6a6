import type { Duplex } from "node:stream";

import { z } from "zod";

import { type Json, nestsTooDeep, stringifyJson } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";

import type { Calls } from "./calls";
import { type Failure, failure, type FailureCode } from "./failure";
import type { Mask } from "./mask";

/** The skill's result or failure, or null if it sent neither. A failure replaces an earlier result. */
export type SkillReport = { value: Json } | { failure: Failure } | null;

const id = z.string().max(50);
const message = z.discriminatedUnion("type", [
  z.object({ type: z.literal("call"), id, name: z.string().regex(/^[\w.-]{1,100}$/), args: z.unknown() }),
  z.object({ type: z.literal("abandon"), id }),
  z.object({ type: z.literal("result"), value: z.custom<Json>() }),
  z.object({
    type: z.literal("error"),
    code: z.enum(["skill_error", "invalid_output", "permission_denied", "memory_limit", "disk_limit"]),
    message: z.string(),
    cause: z.enum(["missing_package", "missing_program", "bug"]).nullish(),
    place: z.object({ file: z.string(), line: z.number().int() }).nullish(),
  }),
]);
type ErrorReport = Extract<z.output<typeof message>, { type: "error" }>;

/** The jail sends only the facts, so that the words around them can be translated. */
function describeError({ code, message: text, place }: ErrorReport, calls: Calls, mask: Mask): Message {
  const error = calls.describeUncaught(text, mask);
  if (code === "invalid_output") return msg("result_not_json", "The result is not JSON: {error}.", { error });
  if (!place) return error;
  // The skill could put a secret in either. They come first, so that truncating a long error keeps them.
  const params = { file: mask.text(place.file), line: mask.text(String(place.line)), error };
  return msg("error_at_line", "{error} ({file}, line {line})", params);
}

// A body goes in base64, which is a third longer.
const MAX_LINE_BYTES = 1.5 * LIMITS.callBytes;

/**
 * Answers a run's calls until the pipe closes, since a thread or timer may still call after the result.
 * Nothing that arrives on the pipe is trusted, and a run that breaks the protocol is killed.
 */
export async function serveChannel(pipe: Duplex, calls: Calls, mask: Mask): Promise<SkillReport> {
  const waiting = new Map<string, AbortController>();
  let report: SkillReport = null;
  const stopFor = (code: FailureCode, cause: Message) => {
    calls.stop(failure(code, cause));
    return report;
  };
  for await (const line of linesOf(pipe)) {
    if (calls.stopped.aborted) break;
    if (line === null) {
      const [result, sent] = [LIMITS.runResultBytes, LIMITS.callBytes].map(formatBytes);
      return stopFor(
        "output_limit",
        msg(
          "skill_sent_too_much",
          "The skill sent more than the limit of {result} for a result, or {call} for a call.",
          { result: result!, call: sent! },
        ),
      );
    }
    const request = parseMessage(line);
    if (!request)
      return stopFor(
        "invalid_output",
        msg(
          "skill_sent_invalid_json",
          "The skill sent data that is not valid JSON, or is nested too deeply.",
        ),
      );
    if (request.type === "result") report ??= { value: request.value ?? null };
    if (request.type === "error" && !(report && "failure" in report))
      report = {
        failure: failure(request.code, describeError(request, calls, mask), request.cause ?? undefined),
      };
    if (request.type === "abandon") waiting.get(request.id)?.abort();
    if (request.type !== "call") continue;
    const abandoned = new AbortController();
    waiting.set(request.id, abandoned);
    // The next line is not read until this call has its turn.
    await new Promise<void>((started) => {
      void calls.largeRequests.use(async (reserve) => {
        await reserve(line.length).then(started);
        const reply = await calls.answer(request.name, request.args, { abandoned: abandoned.signal });
        if (reply) pipe.write(`${request.id} ${stringifyJson(reply)}\n`);
        waiting.delete(request.id);
      });
    });
  }
  for (const abandoned of waiting.values()) abandoned.abort();
  return report;
}

function parseMessage(line: string): z.output<typeof message> | null {
  try {
    const parsed = parseJson(line);
    return nestsTooDeep(parsed) ? null : message.parse(parsed);
  } catch {
    return null;
  }
}

/** Yields null for a line that is past the limit, which node:readline would go on buffering. */
async function* linesOf(pipe: Duplex): AsyncGenerator<string | null, undefined> {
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
        if (pendingBytes <= MAX_LINE_BYTES) continue;
        yield null;
        return;
      }
    }
  } catch {
    // The pipe breaks when the run is killed; the supervisor knows why.
  }
}
