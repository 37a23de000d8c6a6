import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { type Person, translatorOf } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { exportView, exportTable } from "@/lib/platform/kernel/table-export";
import { LIMITS } from "@/lib/platform/limits";
import { msg, phrase } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

import { COST_COLUMNS } from "../costs/shared/cost";
import { getReport, type ReportPage, type ReportSelection, reportSelection } from "./get-report";
import { toMarkdown } from "./internal/to-markdown";
import type { EntryView } from "./shared/entry";
import { describeDependents, describeFindings, describeRerouting } from "./shared/sentences";
import { VERDICTS } from "./shared/verdicts";

const COLUMNS = {
  skill: phrase("Skill"),
  name: phrase("Name"),
  version: phrase("Version"),
  owner: phrase("Owner"),
  verdict: phrase("Verdict"),
  previousVerdict: phrase("Previous verdict"),
  calls: phrase("Calls"),
  callsBefore: phrase("Calls in previous period"),
  loads: phrase("Loads"),
  loadsBefore: phrase("Loads in previous period"),
  successRate: phrase("Success rate"),
  successRateBefore: phrase("Success rate in previous period"),
  p50Ms: phrase("Median duration (ms)"),
  p95Ms: phrase("95th percentile duration (ms)"),
  people: msg("user_count_heading", "Users"),
  evidence: phrase("Findings"),
  dependsOnIt: phrase("Dependents"),
  routedWithoutIt: phrase("Routing without this skill"),
  ...COST_COLUMNS,
  amountBefore: phrase("Cost in previous period"),
};

function toRow(t: Translator, entry: EntryView): Partial<Record<keyof typeof COLUMNS, unknown>> {
  const { now, before } = entry;
  return {
    ...entry,
    ...now,
    ...now.cost,
    amountBefore: before.cost?.amount,
    previousVerdict: entry.previous?.verdict,
    callsBefore: before.calls,
    loadsBefore: before.loads,
    successRateBefore: before.successRate,
    evidence: describeFindings(entry)
      .map((finding) => t(finding))
      .join("\n"),
    dependsOnIt: t(describeDependents(entry.dependents)),
    routedWithoutIt: t(describeRerouting(entry.without)),
  };
}

export const exportReport = defineQuery({
  name: "reports.export",
  summary: "Download a skill audit, or the part that its filters select, as CSV or Markdown.",
  route: "GET /reports/{id}/export",
  permission: "skills.read",
  input: reportSelection.extend({ format: z.enum(["csv", "md"]).default("csv") }),
  output: exportView,
  async handle({ format, ...selection }, { person }) {
    const report = await execute(getReport, person, { ...selection, limit: LIMITS.pageSize });
    if (!report.madeAt)
      throw new Refusal(
        "conflict",
        msg("report_not_ready", "This report is still being generated. Try again in a moment."),
      );
    const t = translatorOf(person);
    const [name, pages] = [`skill-audit-${report.to}`, readAllPages(report, person, selection)];
    return format === "md"
      ? {
          fileName: `${name}.md`,
          mediaType: "text/markdown; charset=utf-8",
          text: toMarkdown(t, report, selection, pages),
        }
      : exportTable(person, "csv", {
          name,
          columns: COLUMNS,
          labels: { verdict: VERDICTS, previousVerdict: VERDICTS },
          pages: toRows(t, pages),
        });
  },
});

async function* readAllPages(first: ReportPage, reader: Person, selection: ReportSelection) {
  const input = { ...selection, id: first.id, limit: LIMITS.pageSize };
  let page = first;
  yield page.items;
  while (page.nextCursor) {
    page = await execute(getReport, reader, { ...input, cursor: page.nextCursor });
    yield page.items;
  }
}

async function* toRows(t: Translator, pages: AsyncIterable<EntryView[]>) {
  for await (const entries of pages) yield entries.map((entry) => toRow(t, entry));
}
