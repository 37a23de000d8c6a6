import type { Transaction } from "@/lib/infra/database";
import { enqueue } from "@/lib/infra/queue";

import { languageToRun } from "./start-rule";
import type { StoredRun } from "./stored-run";

/** A second job for the same run is harmless: only one worker can claim it. */
export function queueRun(
  tx: Transaction,
  { id, version, input }: Pick<StoredRun, "id" | "version" | "input">,
): Promise<void> {
  return enqueue(tx, "execute_run", { runId: id }, { key: id, needs: [languageToRun(version, input)] });
}
