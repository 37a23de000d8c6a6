import type { Transaction } from "@/lib/infra/database";
import { enqueue } from "@/lib/infra/queue";
import type { StoredVersion } from "@/lib/registry/versions";

import { languageToRun } from "./start-rule";

/** A second job for the same run is harmless: only one worker can claim it. */
export function queueRun(
  tx: Transaction,
  runId: string,
  version: Pick<StoredVersion, "manifest">,
): Promise<void> {
  return enqueue(tx, "execute_run", { runId }, { key: runId, needs: [languageToRun(version)] });
}
