import { setTimeout as sleep } from "node:timers/promises";

import type { RunLog } from "@/lib/engine/sandbox/run-log";
import { logFault } from "@/lib/platform/log";

import { type Lease, LeaseLostError, withLease } from "../lease";

const INTERVAL_MS = 500;

/** Stores what the log has gained, until `stop` is aborted. */
export async function keepSavingLog(lease: Lease, log: RunLog, stop: AbortController): Promise<void> {
  let saved = 0;
  // After a fault the same part is sent again, since it may have been stored all the same.
  let text = "";
  while (await sleep(INTERVAL_MS, true, { signal: stop.signal }).catch(() => false)) {
    // Half of a surrogate pair can't be stored, so it waits for the other half.
    text ||= log
      .partialText()
      .slice(saved)
      .replace(/[\uD800-\uDBFF]$/, "")
      .toWellFormed();
    if (!text) continue;
    const data = { runId: lease.runId, endsAt: saved + text.length, text };
    try {
      await withLease(lease, (tx) => tx.logPart.createMany({ data, skipDuplicates: true }));
      [saved, text] = [data.endsAt, ""];
    } catch (error) {
      if (error instanceof LeaseLostError) stop.abort();
      else logFault(error, { run: lease.runId });
    }
  }
}
