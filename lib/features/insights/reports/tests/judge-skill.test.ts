import { expect, test } from "vitest";

import { inEnglish } from "@/lib/platform/messages/translator";

import { type UsageMetrics, EMPTY_METRICS, ratioOf } from "../../usage/shared/metrics";
import type { SkillAuditData } from "../internal/checks";
import { judgeSkill } from "../internal/judge-skill";
import { RULE_NAMES } from "../shared/verdicts";

const used = (succeeded: number, calls: number, more: Partial<UsageMetrics> = {}): UsageMetrics => ({
  ...EMPTY_METRICS,
  calls,
  succeeded,
  successRate: succeeded / calls,
  timed: calls,
  p50Ms: 600,
  p95Ms: 900,
  ...more,
});

const HEALTHY: SkillAuditData = {
  name: "invoices",
  description: "Finds overdue invoices.",
  parameters: 3,
  now: used(98, 100),
  before: used(98, 100),
  live: used(196, 200, { usedCapabilities: [{ name: "database.read", count: 200 }] }),
  feedback: { answers: 19, helpful: 0 },
  capabilities: ["database.read"],
  isNew: false,
  isDependedOn: false,
  isServerOnly: false,
  coverage: { reporting: 5, of: 10 },
  installs: { reporting: 0, of: 0 },
  overlap: null,
  companion: null,
  missing: { owner: false, version: false, tests: false },
};

const now = (more: Partial<UsageMetrics>) => ({ now: used(98, 100, more) });
const lacking = (what: string) => ({ missing: { ...HEALTHY.missing, [what]: true } });
const FEW_REPORT = { coverage: { reporting: 4, of: 10 } };
const IDLE = { now: EMPTY_METRICS };

const TRIGGERS: [rule: string, verdict: string, data: Partial<SkillAuditData>, evidence: string][] = [
  [
    "unhelpful",
    "fix",
    { feedback: { answers: 20, helpful: 11 } },
    "The live version helped only 11 of the 20 people who gave feedback.",
  ],
  [
    "success_fell",
    "fix",
    { now: used(82, 100) },
    "82% of 100 calls succeeded, down from 98% of 100 in the previous period.",
  ],
  ["success_low", "fix", { now: used(10, 20), before: EMPTY_METRICS }, "50% of 20 calls"],
  ["latency_rose", "fix", now({ p50Ms: 1200 }), "median duration is 1.2 s over 100 calls, up from 600 ms"],
  ["latency_rose", "fix", now({ p95Ms: 5000 }), "95th percentile duration is 5 s"],
  [
    "parameters_wrong",
    "fix",
    now({ validAtFirstTry: ratioOf(15, 20), wrongFields: [{ name: "day", count: 5 }] }),
    "day (5)",
  ],
  ["unused", "retire", IDLE, "5 of 10 users reported"],
  ["unused", "retire", { ...IDLE, ...FEW_REPORT, isServerOnly: true }, "every use is counted"],
  ["overlaps", "merge", { overlap: { other: "default/bills", score: 0.7 } }, "70% similar"],
  [
    "called_together",
    "merge",
    { companion: { other: "default/bills", both: 16, either: 20 } },
    "16 called both",
  ],
  ["rarely_chosen", "reword", now({ chosen: ratioOf(3, 20) }), "Shortlisted 20 times and chosen 3 times"],
  ["many_parameters", "split", { parameters: 13 }, "13 parameters"],
  [
    "several_jobs",
    "split",
    { description: "Books rooms, translates contracts, resizes photos and also resets passwords." },
    "4 unrelated purposes",
  ],
  [
    "several_jobs",
    "split",
    { description: "预订会议室、翻译合同、压缩图片，还可以重置密码。" },
    "4 unrelated purposes",
  ],
  ["no_owner", "hygiene", lacking("owner"), "owner"],
  ["no_version", "hygiene", lacking("version"), "no version"],
  ["no_tests", "hygiene", lacking("tests"), "no test cases"],
  [
    "unused_capabilities",
    "hygiene",
    { capabilities: ["database.read", "smtp.send"] },
    "not used smtp.send in 200 calls",
  ],
];

test.each(TRIGGERS)("%s gives %s", (rule, verdict, data, evidence) => {
  const judged = judgeSkill({ ...HEALTHY, ...data });
  expect(judged).toMatchObject({ verdict, findings: [{ rule }] });
  expect(inEnglish(judged.findings[0]!.evidence)).toContain(evidence);
});

test("every rule has a case that triggers it", () => {
  expect(new Set(TRIGGERS.map(([rule]) => rule))).toEqual(new Set(RULE_NAMES));
});

test.each<[string, string, Partial<SkillAuditData>]>([
  ["a healthy skill", "keep", {}],
  ["a dip that chance explains", "keep", { now: used(92, 100) }],
  ["failures in a small sample", "too_few", { now: used(2, 19) }],
  ["slower, but not twice", "keep", now({ p50Ms: 1190 })],
  [
    "twice as slow, by a blink",
    "keep",
    { now: used(98, 100, { p50Ms: 300 }), before: used(98, 100, { p50Ms: 100 }) },
  ],
  ["slower than a small sample", "keep", { ...now({ p50Ms: 9000 }), before: used(19, 19) }],
  ["a slow tail of few calls", "keep", { now: used(50, 50, { p95Ms: 9000 }) }],
  ["parameters wrong now and then", "keep", now({ validAtFirstTry: ratioOf(16, 20) })],
  ["parameters wrong in few tries", "keep", now({ validAtFirstTry: ratioOf(1, 19) })],
  ["chosen often enough", "keep", now({ chosen: ratioOf(4, 20) })],
  ["seldom shortlisted", "keep", now({ chosen: ratioOf(0, 19) })],
  [
    "together in under 80% of tasks",
    "keep",
    { companion: { other: "default/bills", both: 79, either: 100 } },
  ],
  ["a mild overlap", "keep", { overlap: { other: "default/bills", score: 0.69 } }],
  ["together in few tasks", "keep", { companion: { other: "default/bills", both: 19, either: 19 } }],
  ["twelve parameters", "keep", { parameters: 12 }],
  [
    "one job in four steps",
    "keep",
    { description: "Downloads a report, cleans the rows, summarizes them and emails the summary." },
  ],
  [
    "four things done to one",
    "keep",
    { name: "pdf", description: "Merges PDFs, splits PDFs, signs PDFs and compresses PDFs." },
  ],
  ["a capability unused in few calls", "keep", { capabilities: ["smtp.send"], live: used(19, 19) }],
  ["only loads", "keep", { now: { ...EMPTY_METRICS, loads: 20 } }],
  ["a single load", "too_few", { now: { ...EMPTY_METRICS, loads: 1 } }],
  ["unused, but new", "too_few", { ...IDLE, isNew: true }],
  ["unused, but something's fallback", "keep", { ...IDLE, isDependedOn: true }],
  ["unused, where few report", "not_measured", { ...IDLE, ...FEW_REPORT }],
  [
    "unused, where its installers don't report",
    "not_measured",
    { ...IDLE, installs: { reporting: 0, of: 2 } },
  ],
  ["used, where few report", "keep", FEW_REPORT],
])("%s has no finding, and gives %s", (_, verdict, data) => {
  expect(judgeSkill({ ...HEALTHY, ...data })).toEqual({ verdict, findings: [], reason: expect.any(Object) });
});

test("the most urgent finding decides the verdict, and the other findings are kept", () => {
  const { verdict, findings } = judgeSkill({
    ...HEALTHY,
    ...lacking("tests"),
    parameters: 20,
    now: used(50, 100),
  });
  expect([verdict, ...findings.map(({ rule }) => rule)]).toEqual([
    "fix",
    "success_fell",
    "many_parameters",
    "no_tests",
  ]);
});
