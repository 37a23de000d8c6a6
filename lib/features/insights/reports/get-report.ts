import { z } from "zod";

import { Prisma } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { flag, text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { selectCosts } from "../costs/shared/sum-costs";
import { findReport, FINISHED, reportId, reportView, viewReports } from "./internal/report-view";
import { type EntryRow, tokensUpTo, viewEntries } from "./internal/view-entries";
import { entryView, verdict } from "./shared/entry";
import { VERDICT_NAMES } from "./shared/verdicts";

const { sql } = Prisma;

const ORDERS = {
  verdict: sql`array_position(${VERDICT_NAMES}::text[], verdict)`,
  skill: sql`skill_id`,
  calls: sql`-calls`,
  loads: sql`-loads`,
  success: sql`success_rate`,
  trend: sql`change`,
  cost: sql`(-coalesce(amount, 0), -coalesce("inputTokens" + "outputTokens", 0))`,
};

export const SORTS = Object.keys(ORDERS) as (keyof typeof ORDERS)[];
export const FINDING_FILTERS = ["open", "new", "mine", "snoozed"] as const;

/** The filters and sort order for a report's skills. */
export const reportSelection = z.object({
  id: reportId,
  namespace: text(64).optional(),
  skill: text(300).optional(),
  verdict: verdict.optional(),
  findings: z.enum(FINDING_FILTERS).optional().describe("Only skills with such a finding"),
  sort: z.enum(SORTS).default("verdict"),
  reverse: flag.default(false),
});

export type ReportSelection = z.output<typeof reportSelection>;

const report = reportView.extend({ previous: reportView.nullable(), ...pageOf(entryView).shape });

export type ReportPage = z.output<typeof report>;

export const getReport = defineQuery({
  name: "reports.get",
  summary:
    "Read a skill audit: each skill's metrics, verdict and findings, compared with the previous report.",
  route: "GET /reports/{id}",
  permission: "skills.read",
  input: reportSelection.extend(byOffset),
  output: report,
  isPending: ({ madeAt }) => madeAt === null,
  async handle({ id, namespace, skill, verdict, findings, sort, reverse, limit, cursor }, { db, person }) {
    const found = await findReport(db, id);
    const previous = await db.report.findMany({
      where: { ...FINISHED, number: { lt: found.number } },
      orderBy: { number: "desc" },
      take: 1,
    });
    const rulesWithFollowUp = (how: Prisma.Sql) =>
      sql`ARRAY(SELECT rule FROM follow_ups WHERE skill_id = entry.skill_id AND ${how})`;
    const withFindings = {
      open: sql`NOT rules <@ ${rulesWithFollowUp(sql`snoozed_until > now()`)}`,
      new: sql`new_rules <> '{}'`,
      mine: sql`rules && ${rulesWithFollowUp(sql`assignee_id = ${person.id}`)}`,
      snoozed: sql`rules && ${rulesWithFollowUp(sql`snoozed_until > now()`)}`,
    };
    const conditions = [
      sql`report_id = ${found.id} AND namespace = ANY(${namespacesWhere(person, "skills.read", namespace)})`,
      skill && sql`skill_id = ${skill}`,
      verdict && sql`verdict = ${verdict}`,
      findings && withFindings[findings],
    ];
    const costs = sql`LEFT JOIN (${selectCosts(tokensUpTo(found.lastDay), sql`skill_id`)}) costs ON name = skill_id`;
    const rows = await db.$queryRaw<EntryRow[]>`
      SELECT skill_id AS "skillId", namespace, new_rules AS "newRules", body FROM report_entries entry
      ${sort === "cost" ? costs : Prisma.empty}
      WHERE ${Prisma.join(conditions.filter(Boolean), " AND ")}
      ORDER BY ${ORDERS[sort]} ${reverse ? sql`DESC` : sql`ASC`} NULLS LAST, calls + loads DESC, skill_id
      LIMIT ${limit + 1} OFFSET ${cursor}`;
    const { items, nextCursor } = toPage(rows, limit, () => cursor + limit);
    const [own, before = null] = await viewReports(db, person, [found, ...previous], namespace);
    return {
      ...own!,
      previous: before,
      nextCursor,
      items: await viewEntries(db, person, found.lastDay, items),
    };
  },
});
