import { z } from "zod";

import { expireIfOverdue } from "@/lib/features/approvals/shared/expiry";
import { flag, id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { unsafeListChildRunIds } from "./chains/step-views";
import { waitForRun, waitSeconds, withWorkerNotice } from "./internal/wait-for-run";
import { auditRunRead, findRun } from "./shared/run-access";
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
  async handle({ id, waitSeconds, throughApproval }, { db, authorize, person }) {
    let run = await authorize(findRun(db, id, person));
    await auditRunRead(db, person, run);
    const isWaiting = [run, ...run.steps].some(({ status }) => status === "waiting_approval");
    if (isWaiting && (await expireIfOverdue([id, ...(await unsafeListChildRunIds(db, id))])))
      run = (await findRun(db, id, person))!;
    run = (await waitForRun({ db, person }, run, waitSeconds, throughApproval)) ?? run;
    return withWorkerNotice(db, toRunView(run));
  },
});
