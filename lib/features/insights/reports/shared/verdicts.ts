import { type Message, msg, phrase } from "@/lib/platform/messages/message";

/** The most urgent first. A skill gets the first verdict that applies. */
export const VERDICTS = {
  fix: msg("verdict_fix", "Fix"),
  retire: msg("verdict_retire", "Retire"),
  merge: msg("verdict_merge", "Merge"),
  reword: msg("verdict_reword", "Reword"),
  split: msg("verdict_split", "Split"),
  not_measured: msg("verdict_not_measured", "Not measured"),
  too_few: msg("verdict_too_few", "Too few uses"),
  hygiene: msg("verdict_hygiene", "Clean up"),
  keep: msg("verdict_keep", "Keep"),
} as const;

export type AuditVerdict = keyof typeof VERDICTS;
export const VERDICT_NAMES = Object.keys(VERDICTS) as AuditVerdict[];

/** The rules that produce findings, and the verdict that each leads to. */
export const RULES = {
  success_fell: { verdict: "fix", title: phrase("Success rate dropped") },
  success_low: { verdict: "fix", title: phrase("Low success rate") },
  unhelpful: { verdict: "fix", title: phrase("Often not helpful") },
  latency_rose: { verdict: "fix", title: phrase("Latency increased") },
  parameters_wrong: { verdict: "fix", title: phrase("Frequent invalid input") },
  unused: { verdict: "retire", title: msg("rule_unused", "Not used") },
  overlaps: { verdict: "merge", title: phrase("Overlaps another skill") },
  called_together: { verdict: "merge", title: phrase("Usually called together") },
  rarely_chosen: { verdict: "reword", title: phrase("Rarely chosen") },
  many_parameters: { verdict: "split", title: phrase("Too many parameters") },
  several_jobs: { verdict: "split", title: phrase("Too many purposes") },
  no_owner: { verdict: "hygiene", title: phrase("No owner") },
  no_version: { verdict: "hygiene", title: phrase("No version number") },
  no_tests: { verdict: "hygiene", title: phrase("No tests") },
  unused_capabilities: { verdict: "hygiene", title: phrase("Unused permissions") },
} as const satisfies Record<string, { verdict: AuditVerdict; title: Message }>;

export type AuditRule = keyof typeof RULES;
export const RULE_NAMES = Object.keys(RULES) as AuditRule[];

/** A report covers this many days, and compares them with the same number of days before. */
export const REPORT_DAYS = 30;

/** A placeholder in a finding's evidence for the `other` skill, whose name some readers may not see. */
export const OTHER_SKILL = "$other";
