import { loadSecretKey } from "@/lib/platform/encryption/secret-key";
import { readSettings } from "@/lib/platform/settings/settings";
import { startWorker } from "@/lib/surfaces/worker/start-worker";

import { withInstance } from "../instance";
import { print } from "../output";
import { stopRequested } from "../stop-signal";

export async function worker(): Promise<void> {
  const settings = readSettings();
  const stop = stopRequested();
  await withInstance(async () => {
    await loadSecretKey(settings);
    const stopWorker = await startWorker(settings.home);
    print({ ready: true }, "The worker is running. Press Ctrl-C to stop.");
    await stop;
    await stopWorker();
  });
}
