import { formatRate, NO_DATA } from "@/lib/platform/messages/format";
import { listOf, type Message, msg, phrase } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

import { describeCost } from "../../costs/shared/cost";
import type { ReportSelection } from "../get-report";
import type { EntryView } from "../shared/entry";
import {
  describeCoverage,
  describeDependents,
  describeFindings,
  describeRerouting,
  resolvedRules,
} from "../shared/sentences";
import { REPORT_DAYS, RULES, VERDICT_NAMES, VERDICTS } from "../shared/verdicts";
import type { ReportView } from "./report-view";

/** Keeps users' text on one line, and stops it from becoming a link, an image or a tag. */
const escapeMarkdown = (text: string) =>
  text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&~#!@$]|:(?=\/)|(?<=www)\./gi, "\\$&");

const FINDING_FILTER_LABELS: Record<NonNullable<ReportSelection["findings"]>, Message> = {
  open: phrase("Open findings"),
  new: phrase("New findings"),
  mine: phrase("Assigned to me"),
  snoozed: phrase("Snoozed findings"),
};

/** Every column but the first holds numbers. */
function table(headings: string[], rows: (string | number)[][]): string {
  const alignment = headings.map((_, index) => (index === 0 ? "---" : "--:"));
  return [headings, alignment, ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

export async function* toMarkdown(
  t: Translator,
  report: ReportView,
  { namespace, skill, verdict, findings }: ReportSelection,
  pages: AsyncIterable<EntryView[]>,
): AsyncGenerator<string> {
  const { from, to, coverage, verdicts } = report;
  yield `# ${t(phrase("Skill audit, {from} to {to}", { from, to }))}\n\n${t(describeCoverage(coverage))}\n\n`;
  yield table(
    [t(phrase("Verdict")), t(msg("skill_count_heading", "Skills"))],
    VERDICT_NAMES.map((name) => [t(VERDICTS[name]), verdicts[name] ?? 0]),
  );
  const filters = [
    namespace && phrase("Namespace: {namespace}", { namespace }),
    skill && phrase("Skill: {skill}", { skill }),
    verdict && phrase("Verdict: {verdict}", { verdict: VERDICTS[verdict] }),
    findings && FINDING_FILTER_LABELS[findings],
  ].flatMap((filter) => filter || []);
  if (filters.length > 0)
    yield `\n${escapeMarkdown(t(phrase("Only skills that match these filters are listed ({filters}).", { filters: listOf(filters) })))}\n`;
  for await (const entries of pages) yield entries.map((entry) => entryToMarkdown(t, entry)).join("");
}

function entryToMarkdown(t: Translator, entry: EntryView): string {
  const { skill, name, version, owner, previous, now, before } = entry;
  const verdict = VERDICTS[entry.verdict];
  const heading =
    previous && previous.verdict !== entry.verdict
      ? phrase("{name}: {verdict} (previously {previous})", {
          name,
          verdict,
          previous: VERDICTS[previous.verdict],
        })
      : phrase("{name}: {verdict}", { name, verdict });
  const identity = owner
    ? phrase("{skill} {version}, owned by {owner}", { skill, version, owner })
    : phrase("{skill} {version}, no owner", { skill, version });
  const hasCost = Boolean(now.cost ?? before.cost);
  const row = (period: Message, { calls, loads, successRate, cost }: typeof now) => [
    t(period),
    calls,
    loads,
    formatRate(t, successRate),
    ...(hasCost ? [cost ? escapeMarkdown(t(describeCost(t, cost))) : NO_DATA] : []),
  ];
  const points = [
    ...describeFindings(entry),
    ...resolvedRules(entry).map((rule) => phrase("Resolved: {finding}", { finding: RULES[rule].title })),
    describeDependents(entry.dependents),
    describeRerouting(entry.without),
  ];
  return [
    `\n## ${escapeMarkdown(t(heading))}\n\n${escapeMarkdown(t(identity))}\n\n`,
    table(
      [
        t(phrase("Period")),
        t(phrase("Calls")),
        t(phrase("Loads")),
        t(phrase("Success rate")),
        ...(hasCost ? [t(phrase("Cost"))] : []),
      ],
      [
        row(phrase("Last {days} days", { days: REPORT_DAYS }), now),
        row(phrase("Previous {days} days", { days: REPORT_DAYS }), before),
      ],
    ),
    `\n${points.map((point) => `- ${escapeMarkdown(t(point))}\n`).join("")}`,
  ].join("");
}
