import { z } from "zod";

import { visibleRuns } from "@/lib/features/runs/shared/run-access";
import { toRunSummary, withoutPayloads } from "@/lib/features/runs/shared/run-lists";
import { runSummary } from "@/lib/features/runs/shared/run-view";
import { databaseNow, type Prisma } from "@/lib/platform/database/database";
import { readNullable } from "@/lib/platform/json/stored-json";
import { flag } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import { approvalsNeeded } from "./internal/decisions";
import { appliedRule } from "./policies/shared/policy-rule";
import { decidableBy, requestObstacle } from "./shared/approval-rule";
import { countChoices, filterChoices, inboxFilters, matchingRuns } from "./shared/inbox-filters";
import { findLapsedDecisions } from "./shared/lapsed-decisions";

const approvalView = runSummary.extend({
  summary: messageView.nullable(),
  expiresAt: z.date(),
  mayDecide: z.boolean(),
  approvalsNeeded: z.number(),
  approvalsGiven: z.number(),
  youApproved: z.boolean(),
});

export type ApprovalView = z.output<typeof approvalView>;

export const listApprovals = defineQuery({
  name: "approvals.list",
  summary: "List the pending approvals that you can see, soonest to expire first.",
  route: "GET /approvals",
  permission: "skills.read",
  input: z.object({
    mayDecide: flag.optional().describe("Only those that you may decide, or only the others"),
    ...inboxFilters.shape,
    ...byOffset,
  }),
  output: pageOf(approvalView).extend({
    total: z.number(),
    // Not narrowed by the filters, so that one person's many requests don't hide everyone else's.
    ...filterChoices.shape,
  }),
  async handle({ mayDecide, limit, cursor, ...filters }, { db, person }) {
    const now = await databaseNow(db);
    const decidable =
      mayDecide === undefined ? {} : mayDecide ? decidableBy(person) : { NOT: decidableBy(person) };
    const pending: Prisma.RunWhereInput = {
      status: "waiting_approval",
      approval: { decision: null, expiresAt: { gt: now } },
      AND: [visibleRuns(person), decidable],
    };
    const choices = await countChoices(db, pending);
    if (choices.skills.length === 0) return { items: [], nextCursor: null, total: 0, ...choices };

    const where = { AND: [pending, await matchingRuns(db, person, filters)] };
    const total = await db.run.count({ where });
    const runs = await db.run.findMany({
      where,
      ...withoutPayloads,
      include: {
        ...withoutPayloads.include,
        version: { select: { number: true, name: true, bundled: true, skill: { include: { scope: true } } } },
        approval: { select: { summary: true, expiresAt: true, rule: true, decision: true } },
        decisions: { where: { cleared: null }, select: { id: true, deciderId: true, cleared: true } },
      },
      orderBy: [{ approval: { expiresAt: "asc" } }, { id: "asc" }],
      skip: cursor,
      take: limit + 1,
    });
    const requests = runs.map((run) => ({
      ...run,
      approval: { ...run.approval!, rule: readNullable(appliedRule, run.approval!.rule) },
    }));
    const lapsed = await findLapsedDecisions(db, requests);
    const approvals = requests.map((run) => {
      const { approval } = run;
      return {
        ...toRunSummary(run, now),
        ...approval,
        summary: readMessage(approval.summary),
        mayDecide: requestObstacle(person, run) === null,
        approvalsNeeded: approvalsNeeded(approval.rule),
        youApproved: run.decisions.some(({ id, deciderId }) => deciderId === person.id && !lapsed.has(id)),
        approvalsGiven: run.decisions.filter(({ id }) => !lapsed.has(id)).length,
      };
    });
    return { ...toPage(approvals, limit, () => cursor + limit), total, ...choices };
  },
});
