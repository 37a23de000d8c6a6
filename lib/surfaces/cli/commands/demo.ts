import { stopRunSignals } from "@/lib/features/runs/shared/run-signals";
import { loadSecretKey } from "@/lib/platform/encryption/secret-key";
import { newSecret } from "@/lib/platform/ids";
import { readSettings, type Settings } from "@/lib/platform/settings/settings";
import { withDemoDatabases } from "@/lib/surfaces/demo/databases";
import { type DemoInbox, startInbox } from "@/lib/surfaces/demo/inbox";
import { claimFolder, isolateEnvironment } from "@/lib/surfaces/demo/isolation";
import { seed } from "@/lib/surfaces/demo/seed";
import { startWorker } from "@/lib/surfaces/worker/start-worker";

import { withInstance } from "../instance";
import { output, print } from "../output";
import { stopRequested } from "../stop-signal";
import { checkPortIsFree, startWebServer } from "../web-server";

export async function demo(): Promise<void> {
  isolateEnvironment();
  const settings = readSettings();
  await checkPortIsFree(settings);
  await claimFolder(settings.home);
  const stopping = new AbortController();
  const stop = stopRequested().then(() => stopping.abort());
  if (!output.json) console.error("Creating demo data…");

  const serveDemo = async (databaseUrl: string, salesUrl: string, inbox: DemoInbox) => {
    const reachable = [salesUrl, inbox.mailUrl, inbox.url].map((url) => new URL(url).host);
    process.env.SKILLYARD_ALLOW_PRIVATE_HOSTS = reachable.join();
    const secret = await loadSecretKey(settings);
    const password = newSecret();
    let stopWorker: (() => Promise<void>) | undefined;
    let web;
    try {
      await seed({
        password,
        salesUrl,
        inbox,
        signal: stopping.signal,
        startWorker: async () => void (stopWorker = await startWorker(settings.home)),
      });
      web = startWebServer(settings, { demo: { password, receiverUrl: inbox.url } });
      await web.serveUntil(stop, { databaseUrl, secret }, () => printStarted(settings, inbox.url));
    } finally {
      await Promise.all([web?.stop(), stopWorker?.(), stopRunSignals()]);
    }
  };

  const inbox = await startInbox(settings.url);
  try {
    await withDemoDatabases(settings.home, ({ databaseUrl, salesUrl }) =>
      withInstance(() => serveDemo(databaseUrl, salesUrl, inbox), { settings: { ...settings, databaseUrl } }),
    );
  } catch (error) {
    // Ctrl-C can interrupt the seeding with any error.
    if (!stopping.signal.aborted) throw error;
  } finally {
    await inbox.stop();
  }
}

function printStarted({ url, home }: Settings, receiverUrl: string): void {
  print(
    { url, home, receiverUrl },
    `The Skillyard demo is running at ${url}
The mail and webhooks that it sends are at ${receiverUrl}
Its data is made up, in ${home}, and is made afresh at each start. Ctrl-C stops it.`,
  );
}
