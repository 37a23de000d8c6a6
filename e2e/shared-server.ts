import { pathToFileURL } from "node:url";

import { expect } from "@playwright/test";

import { newInstance } from "@/lib/testing/command-line";

export const SKILLYARD_SECRET = "a made-up key for the browser tests";

/**
 * A web server for one test after another, since its start and its first pages cost more than the rest of most tests.
 * Its database is replaced between them, under the same name. It runs no worker.
 */
export async function newSharedServer(databaseUrl: string) {
  const { url, port, ...instance } = await newInstance({
    DATABASE_URL: databaseUrl,
    SKILLYARD_SECRET,
    NODE_OPTIONS: `--import ${pathToFileURL("e2e/next-test.mjs").href}`,
  });
  let started: Promise<unknown> | undefined;
  return {
    url,
    port,
    databaseUrl,
    async takeOver(allowedHost: string) {
      await (started ??= instance.start(["serve", "--no-worker"]));
      const address = `${url}/api/health?${new URLSearchParams({ nextTestAllows: allowedHost })}`;
      await expect(async () => expect((await fetch(address)).ok).toBe(true)).toPass({
        timeout: 60_000,
      });
    },
    remove: () => instance.remove(),
  };
}

export type SharedServer = Awaited<ReturnType<typeof newSharedServer>>;
