import { pathToFileURL } from "node:url";

import { expect } from "@playwright/test";

import { newInstance } from "@/lib/testing/command-line";

import { newSharedWorker } from "./shared-worker";

export const SKILLYARD_SECRET = "a made-up key for the browser tests";

/**
 * A web server for one test after another, since its start and its first pages cost more than the rest of most tests.
 * Its database is replaced between them, under the same name. Its worker is started for each test that wants one.
 */
export async function newSharedServer(databaseUrl: string) {
  const { url, port, ...instance } = await newInstance({
    DATABASE_URL: databaseUrl,
    SKILLYARD_SECRET,
    SKILLYARD_LANGUAGES: process.env.TEST_LANGUAGES!,
  });
  const worker = newSharedWorker(instance.env);
  const NODE_OPTIONS = `--import ${pathToFileURL("e2e/next-test.mjs").href}`;
  let started: Promise<unknown> | undefined;
  return {
    url,
    port,
    databaseUrl,
    startWorker: worker.start,
    async takeOver(settings: Record<string, string>) {
      await (started ??= instance.start(["serve", "--no-worker"], { NODE_OPTIONS }));
      const address = `${url}/api/health?nextTest=${encodeURIComponent(JSON.stringify(settings))}`;
      await expect(async () => expect((await fetch(address)).ok).toBe(true)).toPass({
        timeout: 60_000,
      });
    },
    remove: () => (worker.remove(), instance.remove()),
  };
}

export type SharedServer = Awaited<ReturnType<typeof newSharedServer>>;
