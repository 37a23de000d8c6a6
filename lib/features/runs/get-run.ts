import { z } from "zod";

import { flag, id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { readRun } from "./internal/read-run";
import { waitForRun, waitSeconds, withWorkerNotice } from "./internal/wait-for-run";
import { withLiveLog } from "./shared/log-parts";
import { runView, toRunView } from "./shared/run-view";

export const getRun = defineQuery({
  name: "runs.get",
  summary: "Read a run, waiting up to waitSeconds for it to finish or to need approval.",
  route: "GET /runs/{id}",
  permission: "runs.readOwn",
  input: z.object({
    id,
    waitSeconds,
    throughApproval: flag.default(false).describe("Keep waiting while the run needs approval"),
  }),
  output: runView,
  async handle({ id, waitSeconds, throughApproval }, context) {
    const run = await readRun(id, context);
    const later = await waitForRun(context, run, waitSeconds, throughApproval);
    return withWorkerNotice(context.db, toRunView(await withLiveLog(context.db, later ?? run)));
  },
});
