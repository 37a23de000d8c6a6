// A report's entry for one skill, as it is stored and as the API returns it.

import { z } from "zod";

import { feedbackCounts } from "@/lib/features/feedback/shared/feedback-counts";
import { personView } from "@/lib/platform/kernel/inputs";
import { messageView } from "@/lib/platform/messages/message-view";
import { storedMessage } from "@/lib/platform/messages/stored";

import { costView } from "../../costs/shared/cost";
import { callMetrics } from "../../usage/shared/metrics";
import { RULE_NAMES, VERDICT_NAMES } from "./verdicts";

export const rule = z.enum(RULE_NAMES);
export const verdict = z.enum(VERDICT_NAMES);

const finding = z.object({ rule, evidence: storedMessage, other: z.string().nullable() });
export const periodMetrics = callMetrics.extend({ loads: z.number(), people: z.number() });

/** How many of the users who can see a skill have agents that reported any load. */
export const coverage = z.object({ reporting: z.number(), of: z.number() });

const dependents = z.object({
  skills: z.array(z.object({ skill: z.string(), as: z.enum(["step", "fallback", "redirect"]) })),
  schedules: z.number(),
  /** Calls of this skill that were redirected to its replacement. */
  redirected: z.number(),
  people: z.number(),
  tokens: z.number(),
  /** The most active users. Empty unless the reader may see everyone's runs. */
  users: z.array(z.object({ email: z.string(), token: z.string().nullable(), uses: z.number() })),
});

const rerouting = z.object({
  /** What was routed again: the skill's recent requests or, if it has none, its examples. */
  of: z.enum(["requests", "examples"]),
  /** `skill` is null for the requests that would find no skill. */
  reached: z.array(z.object({ skill: z.string().nullable(), count: z.number() })),
});

export const storedEntry = z.object({
  skill: z.string(),
  name: z.string(),
  version: z.string(),
  owner: z.string().nullable(),
  verdict,
  /** The reason for the verdict, if no finding explains it. */
  reason: storedMessage.nullable(),
  findings: z.array(finding),
  now: periodMetrics,
  before: periodMetrics,
  /** On the live version. Null in a report from before there was feedback. */
  feedback: feedbackCounts.nullable().default(null),
  coverage,
  dependents,
  without: rerouting,
  /** The skill's result in the previous report. Null if that report did not include the skill. */
  previous: z.object({ verdict, rules: z.array(rule) }).nullable(),
});

/** Cost is not stored with a report, so that a price that is entered or corrected later shows, as in Usage. */
const periodWithCost = periodMetrics.extend({ cost: costView.nullable() });

export const entryView = storedEntry.extend({
  now: periodWithCost,
  before: periodWithCost,
  reason: messageView.nullable(),
  findings: z.array(
    finding.extend({
      evidence: messageView,
      isNew: z.boolean(),
      assignee: personView.nullable(),
      snoozedUntil: z.date().nullable(),
    }),
  ),
});

export type AuditFinding = z.output<typeof finding>;
export type ReportingCoverage = z.output<typeof coverage>;
export type Dependents = z.output<typeof dependents>;
export type Rerouting = z.output<typeof rerouting>;
export type StoredEntry = z.output<typeof storedEntry>;
export type EntryView = z.output<typeof entryView>;
