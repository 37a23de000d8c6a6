import { z } from "zod";

import { defineQuery } from "@/lib/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/kernel/paging";

import { decisionObstacle } from "./approval-rule";
import { expireApprovals } from "./expire-approvals";
import { toRunSummary, visibleRuns, withoutPayloads } from "./run-lists";
import { runSummary } from "./run-view";

const approvalView = runSummary.extend({
  summary: z.string().nullable(),
  expiresAt: z.date(),
  mayDecide: z.boolean(),
});

export type ApprovalView = z.output<typeof approvalView>;

export const listApprovals = defineQuery({
  name: "approvals.list",
  summary: "List the runs that wait for approval and that you may see, soonest to expire first.",
  route: "GET /approvals",
  permission: "skills.read",
  input: z.object(byOffset),
  output: pageOf(approvalView),
  async handle(paging, { db, person }) {
    await expireApprovals();
    const version = {
      select: { number: true, name: true, bundled: true, skill: { include: { scope: true } } },
    } as const;
    const waiting = await db.approval.findMany({
      where: { decision: null, run: { ...visibleRuns(person), status: "waiting_approval" } },
      include: { run: { ...withoutPayloads, include: { ...withoutPayloads.include, version } } },
      orderBy: [{ expiresAt: "asc" }, { runId: "asc" }],
    });
    const approvals = waiting.map(({ run, summary, expiresAt }) => ({
      ...toRunSummary(run),
      summary,
      expiresAt,
      mayDecide: decisionObstacle(person, run) === null,
    }));
    return sliceToPage(approvals, paging);
  },
});
