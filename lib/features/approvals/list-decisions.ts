import { orderBy } from "es-toolkit";
import { z } from "zod";

import { countsAsRequester } from "@/lib/features/runs/shared/requester";
import { visibleRuns } from "@/lib/features/runs/shared/run-access";
import { databaseNow, type Approval, type Prisma } from "@/lib/platform/database/database";
import { personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byLastItem, pageOf, toPage } from "@/lib/platform/kernel/paging";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import { DECIDED_REQUESTS, expiredRequests } from "./internal/closed-requests";
import { decidersOf, runDecisionView } from "./shared/decision-view";
import { inboxFilters, matchingRuns } from "./shared/inbox-filters";

export const DECISION_OUTCOMES = [
  "approved",
  "rejected",
  "standing_approval",
  "allowed",
  "denied",
  "expired",
] as const;

const decisionView = z.object({
  run: z.string(),
  skill: z.string(),
  version: z.string(),
  summary: messageView.nullable(),
  askedAgain: z.boolean().describe("The run asked again, so the summary describes an earlier request"),
  requester: personView,
  outcome: z.enum(DECISION_OUTCOMES),
  decider: personView
    .nullable()
    .describe(
      "Whose decision settled it, or who gave the standing approval. Null if a rule decided, or it expired.",
    ),
  deciders: z.array(personView).describe("Everyone who gave the approval, or the one who rejected the run"),
  decisions: z.array(runDecisionView).describe("Every person's decision, in every round"),
  selfConfirmed: z.boolean(),
  reason: messageView.nullable().describe("The decider's reason"),
  at: z.date().describe("When the request was decided, or expired"),
});

export type DecisionView = z.output<typeof decisionView>;

const BY_OUTCOME = {
  approved: { decision: "approve", standingId: null, deciderId: { not: null } },
  rejected: { decision: "reject", deciderId: { not: null } },
  allowed: { decision: "approve", deciderId: null },
  denied: { decision: "reject", deciderId: null },
  standing_approval: { standingId: { not: null } },
} as const;

const nameAndEmail = { select: { name: true, email: true } } as const;

const columns = {
  omit: { preview: true },
  include: {
    decider: nameAndEmail,
    run: {
      select: {
        skillId: true,
        requesterId: true,
        startedAt: true,
        token: { select: { makerId: true } },
        requester: nameAndEmail,
        version: { select: { number: true } },
        decisions: { include: { decider: nameAndEmail }, orderBy: { id: "asc" } },
      },
    },
  },
} as const;

export const listDecisions = defineQuery({
  name: "approvals.listDecisions",
  summary: "List the approved, rejected and expired requests that you may see, newest first.",
  route: "GET /approvals/history",
  permission: "runs.readOwn",
  input: z.object({
    ...inboxFilters.shape,
    outcome: z.enum(DECISION_OUTCOMES).optional(),
    ...byLastItem(/^\d{1,13}-run_\w{1,96}$/),
  }),
  output: pageOf(decisionView),
  async handle({ outcome, limit, cursor, ...filters }, { db, person }) {
    const run = { AND: [visibleRuns(person), await matchingRuns(db, person, filters)] };
    const find = (time: TimeColumn, ...conditions: Prisma.ApprovalWhereInput[]) =>
      db.approval.findMany({
        where: { run, AND: [...conditions, afterCursor(time, cursor)] },
        ...columns,
        // Postgres reads the index of expired requests in order only if its first column is named too.
        orderBy: [
          ...(time === "expiresAt" ? [{ decision: "desc" } as const] : []),
          { [time]: "desc" },
          { runId: "desc" },
        ],
        take: limit + 1,
      });
    // Decided and expired requests have their times in different columns. Each kind is read from its own index.
    const decided =
      outcome === "expired"
        ? []
        : await find("decidedAt", DECIDED_REQUESTS, outcome ? BY_OUTCOME[outcome] : {});
    const expired =
      outcome && outcome !== "expired" ? [] : await find("expiresAt", expiredRequests(await databaseNow(db)));
    const decisions = orderBy([...decided, ...expired].map(toDecisionView), ["at", "run"], ["desc", "desc"]);
    return toPage(decisions, limit, (last) => `${last.at.getTime()}-${last.run}`);
  },
});

type TimeColumn = "decidedAt" | "expiresAt";

function afterCursor(time: TimeColumn, cursor: string | undefined): Prisma.ApprovalWhereInput {
  if (!cursor) return {};
  const [milliseconds, runId] = cursor.split("-");
  const at = new Date(Number(milliseconds));
  return { [time]: { lte: at }, OR: [{ [time]: { lt: at } }, { runId: { lt: runId } }] };
}

function toDecisionView({
  run,
  ...approval
}: Prisma.ApprovalGetPayload<typeof columns>): z.input<typeof decisionView> {
  return {
    run: approval.runId,
    skill: run.skillId,
    version: run.version.number,
    summary: readMessage(approval.summary),
    // A run that started, and whose request is not approved, was approved in an earlier round.
    askedAgain:
      run.decisions.some(({ round }) => round > 1) ||
      (run.startedAt !== null && approval.decision !== "approve"),
    requester: run.requester,
    outcome: outcomeOf(approval),
    decisions: run.decisions,
    decider: approval.decider,
    deciders: decidersOf(approval, run.decisions),
    selfConfirmed: [approval, ...run.decisions.filter(({ cleared }) => !cleared)].some(({ deciderId }) =>
      countsAsRequester(deciderId, run),
    ),
    reason: readMessage(approval.reason),
    at: approval.decidedAt ?? approval.expiresAt,
  };
}

function outcomeOf({ decision, deciderId, standingId }: Omit<Approval, "preview">): DecisionView["outcome"] {
  if (!decision) return "expired";
  if (standingId) return "standing_approval";
  if (!deciderId) return decision === "approve" ? "allowed" : "denied";
  return decision === "approve" ? "approved" : "rejected";
}
