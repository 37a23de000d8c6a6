// Gives each request an id, counts it and, if request logging is on, logs it.

import { newId } from "@/lib/platform/ids";
import { log, withRequestId } from "@/lib/platform/log";
import { readSettings } from "@/lib/platform/settings/settings";

interface RequestCount {
  /** Not the path, which can hold a secret or a skill's name. */
  operation: string;
  status: number;
  count: number;
  seconds: number;
}

const counts = new Map<string, RequestCount>();
let logsRequests: boolean | undefined;

/** Since this server started. */
export function listRequestCounts(): Iterable<RequestCount> {
  return counts.values();
}

/** `respond` may change the label, once it knows the operation. */
export function observe(label: { operation: string }, respond: () => Promise<Response>): Promise<Response> {
  const id = newId("req");
  return withRequestId(id, async () => {
    const began = performance.now();
    const response = await respond();
    record(label.operation, response.status, performance.now() - began);
    response.headers.set("x-request-id", id);
    return response;
  });
}

function record(operation: string, status: number, ms: number): void {
  const key = `${operation} ${status}`;
  const { count = 0, seconds = 0 } = counts.get(key) ?? {};
  counts.set(key, { operation, status, count: count + 1, seconds: seconds + ms / 1000 });
  if ((logsRequests ??= readSettings().logsRequests))
    log.info({ operation, status, ms: Math.round(ms) }, "Answered");
}
