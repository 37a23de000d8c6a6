// The rules of the skill audit, with their thresholds and the evidence that each gives.

import type { FeedbackCounts } from "@/lib/features/feedback/shared/feedback-counts";
import { UNDECLARED_FIELD } from "@/lib/features/runs/shared/undeclared-field";
import { duration, formatRate } from "@/lib/platform/messages/format";
import { allOf, listOf, type Message, msg, phrase, sentences } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

import { MIN_SAMPLE, isMuchSlower, hasLowerSuccessRate } from "../../shared/significance";
import type { UsageMetrics } from "../../usage/shared/metrics";
import type { ReportingCoverage } from "../shared/entry";
import { describeCoverage } from "../shared/sentences";
import { OTHER_SKILL, REPORT_DAYS, type AuditRule } from "../shared/verdicts";
import { findUnrelatedPurposes } from "./unrelated-purposes";

const MIN_SUCCESS_DROP = 0.05;
const LOW_SUCCESS = 0.8;
/** Lower than `LOW_SUCCESS`, since people are quicker to report a bad result than a good one. */
const LOW_HELPFULNESS = 0.6;
/** With fewer calls, the 95th percentile is little more than the slowest call. */
const MIN_SAMPLE_FOR_P95 = 100;
const LOW_HIT_RATE = 0.8;
const RARELY_CHOSEN = 0.2;
/** Higher than the threshold for a conflict, since most conflicts are solved by rewording and not by merging. */
export const MIN_OVERLAP_SCORE = 0.7;
const MIN_SHARED_TASK_RATE = 0.8;
const MAX_PARAMETERS = 12;
const MAX_PURPOSES = 3;
const MIN_REPORTING_RATE = 0.5;

export interface SkillAuditData {
  name: string;
  description: string;
  parameters: number;
  now: UsageMetrics;
  before: UsageMetrics;
  /** The skill was first published within the period. */
  isNew: boolean;
  /** Another skill or a schedule would call this skill, or its calls are still being redirected. */
  isDependedOn: boolean;
  /** The skill can't be installed, so the server sees every use. */
  isServerOnly: boolean;
  coverage: ReportingCoverage;
  /** How many users installed the skill, and how many of them report usage. */
  installs: ReportingCoverage;
  /** The skill's worst conflict that is not dismissed. */
  overlap: { other: string; score: number } | null;
  /** The skill most often called in the same task, with the number of tasks that called both and either. */
  companion: { other: string; both: number; either: number } | null;
  missing: { owner: boolean; version: boolean; tests: boolean };
  /** The live version's capabilities whose use is recorded, and its metrics over all time. */
  capabilities: string[];
  live: UsageMetrics;
  /** On the live version. */
  feedback: FeedbackCounts;
}

const percent = (rate: number | null) => formatRate(inEnglish, rate);

export const isIdle = ({ now, isNew, isDependedOn }: SkillAuditData) =>
  now.calls + now.loads === 0 && !isNew && !isDependedOn;

function isMeasured({ isServerOnly, coverage, installs }: SkillAuditData): boolean {
  return (
    isServerOnly || [coverage, installs].every(({ reporting, of }) => reporting >= MIN_REPORTING_RATE * of)
  );
}

export function describeReporting({ isServerOnly, coverage, installs }: SkillAuditData): Message {
  if (isServerOnly)
    return msg("evidence_server_only", "This skill can't be installed, so every use is counted.");
  return sentences(
    describeCoverage(coverage),
    installs.of > 0 &&
      msg(
        "evidence_installs_reporting",
        "Usage was reported by {reporting, number} of the {of, plural, one {# user} other {# users}} who installed this skill.",
        { reporting: installs.reporting, of: installs.of },
      ),
  );
}

function hasSuccessDropped({ now, before }: SkillAuditData): boolean {
  return (
    Math.min(now.calls, before.calls) >= MIN_SAMPLE && hasLowerSuccessRate(now, before, MIN_SUCCESS_DROP)
  );
}

/** Each check returns its evidence, or a falsy value if the rule doesn't apply. */
export const CHECKS: Record<AuditRule, (skill: SkillAuditData) => Message | false | null | undefined> = {
  success_fell: (skill) =>
    hasSuccessDropped(skill) &&
    msg(
      "evidence_success_fell",
      "{rate} of {calls, number} calls succeeded, down from {rateBefore} of {callsBefore, number} in the previous period.",
      {
        rate: percent(skill.now.successRate),
        calls: skill.now.calls,
        rateBefore: percent(skill.before.successRate),
        callsBefore: skill.before.calls,
      },
    ),

  success_low: (skill) =>
    skill.now.calls >= MIN_SAMPLE &&
    skill.now.successRate! < LOW_SUCCESS &&
    !hasSuccessDropped(skill) &&
    msg("evidence_success_low", "Only {rate} of {calls, number} calls succeeded.", {
      rate: percent(skill.now.successRate),
      calls: skill.now.calls,
    }),

  unhelpful: ({ feedback }) =>
    feedback.answers >= MIN_SAMPLE &&
    feedback.helpful < LOW_HELPFULNESS * feedback.answers &&
    msg(
      "evidence_unhelpful",
      "The live version helped only {helpful, number} of the {answers, number} people who gave feedback.",
      feedback,
    ),

  latency_rose({ now, before }) {
    const sample = Math.min(now.timed, before.timed);
    const values = (ms: number, usual: number) => ({
      time: duration(ms),
      calls: now.timed,
      timeBefore: duration(usual),
      callsBefore: before.timed,
    });
    if (sample >= MIN_SAMPLE && isMuchSlower(now.p50Ms!, before.p50Ms!))
      return msg(
        "evidence_median_rose",
        "The median duration is {time} over {calls, number} calls, up from {timeBefore} over {callsBefore, number} in the previous period.",
        values(now.p50Ms!, before.p50Ms!),
      );
    return (
      sample >= MIN_SAMPLE_FOR_P95 &&
      isMuchSlower(now.p95Ms!, before.p95Ms!) &&
      msg(
        "evidence_p95_rose",
        "The 95th percentile duration is {time} over {calls, number} calls, up from {timeBefore} over {callsBefore, number} in the previous period.",
        values(now.p95Ms!, before.p95Ms!),
      )
    );
  },

  parameters_wrong({ now: { validAtFirstTry: valid, wrongFields } }) {
    const worst = wrongFields.slice(0, 3).map(({ name, count }) =>
      phrase("{name} ({count, number})", {
        name: name === UNDECLARED_FIELD ? phrase("(not a parameter)") : name,
        count,
      }),
    );
    return (
      valid.of >= MIN_SAMPLE &&
      valid.rate! < LOW_HIT_RATE &&
      msg(
        "evidence_parameters_wrong",
        "Only {rate} of {tries, number} first attempts had valid input. Most often invalid: {fields}.",
        { rate: percent(valid.rate), tries: valid.of, fields: allOf(worst) },
      )
    );
  },

  unused: (skill) =>
    isIdle(skill) &&
    isMeasured(skill) &&
    sentences(
      msg(
        "evidence_unused",
        "No calls or loads in {days} days, compared with {uses, plural, one {# use} other {# uses}} in the previous period.",
        { days: REPORT_DAYS, uses: skill.before.calls + skill.before.loads },
      ),
      describeReporting(skill),
    ),

  overlaps: ({ overlap }) =>
    overlap &&
    overlap.score >= MIN_OVERLAP_SCORE &&
    msg("evidence_overlaps", "The skill is {rate} similar to {other}.", {
      rate: percent(overlap.score),
      other: OTHER_SKILL,
    }),

  called_together: ({ companion }) =>
    companion &&
    companion.either >= MIN_SAMPLE &&
    companion.both >= MIN_SHARED_TASK_RATE * companion.either &&
    msg(
      "evidence_called_together",
      "Of {either, number} tasks that called this skill or {other}, {both, number} called both.",
      { either: companion.either, both: companion.both, other: OTHER_SKILL },
    ),

  rarely_chosen: ({ now: { chosen } }) =>
    chosen.of >= MIN_SAMPLE &&
    chosen.rate! < RARELY_CHOSEN &&
    msg(
      "evidence_rarely_chosen",
      "Shortlisted {shortlisted, number} times and chosen {chosen, plural, one {# time} other {# times}}.",
      { shortlisted: chosen.of, chosen: chosen.count },
    ),

  many_parameters: ({ parameters }) =>
    parameters > MAX_PARAMETERS &&
    msg(
      "evidence_many_parameters",
      "This skill has {parameters} parameters. The recommended maximum is {max}.",
      { parameters, max: MAX_PARAMETERS },
    ),

  several_jobs({ name, description }) {
    const purposes = findUnrelatedPurposes(name, description);
    return (
      purposes.length > MAX_PURPOSES &&
      msg("evidence_several_jobs", "The description lists {count} unrelated purposes: {purposes}.", {
        count: purposes.length,
        purposes: listOf(purposes),
      })
    );
  },

  no_owner: ({ missing }) =>
    missing.owner && msg("evidence_no_owner", "This skill has no owner who can still publish it."),
  no_version: ({ missing }) =>
    missing.version &&
    msg("evidence_no_version", "The skill's files have no version number, so copies can't be told apart."),
  no_tests: ({ missing }) =>
    missing.tests && msg("evidence_no_tests", "This skill has code but no test cases."),

  unused_capabilities({ capabilities, live }) {
    const idle = capabilities.filter((name) => !live.usedCapabilities.some((used) => used.name === name));
    return (
      live.succeeded >= MIN_SAMPLE &&
      idle.length > 0 &&
      msg(
        "evidence_unused_capabilities",
        "The live version has not used {capabilities} in {calls, number} calls.",
        { capabilities: allOf(idle), calls: live.calls },
      )
    );
  },
};
