import { toProblem } from "@/lib/platform/errors/problem";
import { stringifyJson } from "@/lib/platform/json/json";
import type { Progress } from "@/lib/platform/kernel/operation";
import type { Translator } from "@/lib/platform/messages/translator";

export const NDJSON = "application/x-ndjson";
const INTERVAL_MS = 100;

/**
 * Streams lines of JSON: `{progress}` during the work, then the result or a problem. The response starts at the first
 * report, so that an early refusal keeps its HTTP status. Work that never reports gets a normal response.
 */
export function withProgress(
  work: (report: (progress: Progress) => void) => Promise<unknown>,
  t: Translator,
): Promise<unknown> {
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  // The work goes on if the caller disconnects.
  const write = (line: unknown) => void writer.write(`${stringifyJson(line)}\n`).catch(() => {});
  let reportedAt = 0;
  return new Promise((resolve, reject) => {
    const end = (line: unknown) => {
      write(line);
      writer.close().catch(() => {});
    };
    work((progress) => {
      if (!reportedAt)
        resolve(
          new Response(readable, {
            headers: {
              "content-type": NDJSON,
              "cache-control": "no-store, no-transform",
              "x-accel-buffering": "no",
            },
          }),
        );
      if (Date.now() - reportedAt < INTERVAL_MS && progress.done < progress.total) return;
      reportedAt = Date.now();
      write({ progress });
    }).then(
      (result) => (reportedAt ? end(result) : resolve(result)),
      (error: unknown) => (reportedAt ? end(toProblem(error, t)) : reject(error)),
    );
  });
}
