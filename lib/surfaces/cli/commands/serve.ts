import { inviteFirstAdmin } from "@/lib/features/identity/invitations/invite-first-admin";
import { loadExamples } from "@/lib/features/registry/publishing/shared/load-examples";
import { loadSecretKey } from "@/lib/platform/encryption/secret-key";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { CLOSED_MESSAGE, isClosed } from "@/lib/platform/kernel/closed";
import { saveInstanceTimeZone } from "@/lib/platform/kernel/days";
import { execute } from "@/lib/platform/kernel/execute";
import { listLanguages } from "@/lib/platform/messages/languages";
import { inEnglish } from "@/lib/platform/messages/translator";
import { readSettings, type Settings } from "@/lib/platform/settings/settings";
import { startWorker } from "@/lib/surfaces/worker/start-worker";

import { withInstance } from "../instance";
import { print } from "../output";
import { stopRequested } from "../stop-signal";
import { checkPortIsFree, startWebServer } from "../web-server";

export async function serve(options: { worker: boolean; dev?: boolean }): Promise<void> {
  const settings = readSettings();
  // Reads every language file, so that a bad one stops the start and not a page.
  listLanguages();
  await checkPortIsFree(settings);
  const stop = stopRequested();
  const web = startWebServer(settings, { dev: options.dev });

  const runServer = async (databaseUrl: string) => {
    const secret = await loadSecretKey(settings);
    await saveInstanceTimeZone();
    await loadExamples();
    const { url: setupUrl } = await execute(inviteFirstAdmin, SKILLYARD, {});
    const closed = await isClosed();
    const stopWorker = options.worker ? await startWorker(settings.home) : undefined;
    try {
      await web.serveUntil(stop, { databaseUrl, secret }, () => printStarted(settings, setupUrl, closed));
    } finally {
      await Promise.all([web.stop(), stopWorker?.()]);
    }
  };
  await withInstance(runServer, { asServer: true }).finally(() => web.stop());
}

function printStarted({ url, home }: Settings, setupUrl: string | null, closed: boolean): void {
  const reopen = closed ? `\n${inEnglish(CLOSED_MESSAGE)} Do that at ${url}/reopen\n` : "";
  const setup = setupUrl
    ? `\nCreate the first admin account at this link, which works once:\n\n  ${setupUrl}\n`
    : "";
  print(
    { url, home, setupUrl, closed },
    `Skillyard is running at ${url}\nThe data folder is ${home}. Press Ctrl-C to stop.\n${setup}${reopen}`,
  );
}
