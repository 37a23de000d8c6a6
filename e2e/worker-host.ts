// The process that shared-worker.ts starts. Given settings, it does what `skillyard worker` does until its next message.

import { once } from "node:events";

import { loadSecretKey } from "@/lib/platform/encryption/secret-key";
import { readSettings } from "@/lib/platform/settings/settings";
import { withInstance } from "@/lib/surfaces/cli/instance";
import { startWorker } from "@/lib/surfaces/worker/start-worker";

// Each worker adds a listener.
process.setMaxListeners(0);
process.on("disconnect", () => process.exit());

process.send!("idle");
for (;;) {
  const [settings] = await once(process, "message");
  Object.assign(process.env, settings);
  await withInstance(async () => {
    await loadSecretKey(readSettings());
    const stop = await startWorker(readSettings().home);
    process.send!("working");
    await once(process, "message");
    await stop();
  });
  for (const name of Object.keys(settings)) delete process.env[name];
  process.send!("idle");
}
