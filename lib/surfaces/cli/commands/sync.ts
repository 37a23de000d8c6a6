import { setTimeout as sleep } from "node:timers/promises";

import type { SourceView } from "@/lib/features/registry/sources/shared/source-view";
import { SetupError } from "@/lib/platform/errors/errors";

import { connect } from "../api";
import { print, showProgress } from "../output";
import { describeResults } from "./publish";

const QUEUE_TIMEOUT_MS = 10 * 60_000;

/** Asks for a sync and waits for it, so that CI fails when it does. */
export async function sync(id: string): Promise<void> {
  const api = connect();
  const path = `/sources/${encodeURIComponent(id)}`;
  const askedAt = Date.now();
  let source = await api<SourceView>(`POST ${path}/sync`);
  while (source.status === "queued" || source.status === "syncing") {
    if (source.status === "queued" && Date.now() - askedAt > QUEUE_TIMEOUT_MS) {
      throw new SetupError("No worker started the sync within ten minutes. The sync stays queued.");
    }
    showProgress("Syncing", source.done, source.total);
    await sleep(500);
    source = await api<SourceView>(`GET ${path}`);
  }
  print(source, source.error ?? describeResults(source.results));
  if (source.status === "failed") process.exitCode = 1;
}
