import { setTimeout as sleep } from "node:timers/promises";

import { z } from "zod";

import { translatorOf } from "@/lib/platform/kernel/actor";
import { id, number } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { parseWorded } from "@/lib/platform/messages/message-view";

import { readRun } from "./internal/read-run";
import { rereadRun, waitSeconds, withWorkerNotice } from "./internal/wait-for-run";
import { readLogParts } from "./shared/log-parts";
import { watchRun } from "./shared/run-signals";
import { runView, toRunView } from "./shared/run-view";
import { viewDigestOf } from "./shared/view-digest";

/** A run with many effects is slow to read, and is then read less often. */
const REST_PER_READ = 10;
const MAX_REST_MS = 5000;

export const followRun = defineQuery({
  name: "runs.follow",
  summary: "Wait for a run to change, and read the new part of its log.",
  route: "GET /runs/{id}/changes",
  permission: "runs.readOwn",
  input: z.object({
    id,
    digest: z.string().max(64).default("").describe("The digest in the last answer"),
    logFrom: number
      .int()
      .min(0)
      .max(2 * LIMITS.runLogBytes)
      .default(0)
      .describe("The length of the log so far, in UTF-16 code units"),
    waitSeconds: waitSeconds.describe("How long to wait for another digest, or more of the log"),
  }),
  output: z.object({
    /** Changes when anything but the log does. */
    digest: z.string(),
    /** What follows `logFrom`. It is empty if the digest has changed, since the log may then have begun again. */
    log: z.string(),
  }),
  async handle({ id, digest: seen, logFrom, waitSeconds }, context) {
    const { db, person } = context;
    async function read() {
      const run = await readRun(id, context);
      const view = parseWorded(runView, await withWorkerNotice(db, toRunView(run)), translatorOf(person));
      const digest = viewDigestOf(view);
      if (digest !== seen) return { digest, log: "" };
      return {
        digest,
        log: run.status === "running" ? await readLogParts(db, id, logFrom) : run.log.slice(logFrom),
      };
    }

    const answers: Awaited<ReturnType<typeof read>>[] = [];
    await watchRun(id, waitSeconds, async () => {
      const began = performance.now();
      const answer = await read();
      answers.push(answer);
      if (answer.digest !== seen || answer.log) return true;
      await sleep(Math.min(REST_PER_READ * (performance.now() - began), MAX_REST_MS));
      return false;
    });
    // The caller's rights may have ended during the wait.
    if (answers.length > 1) await rereadRun(db, id, person);
    return answers.at(-1) ?? read();
  },
});
