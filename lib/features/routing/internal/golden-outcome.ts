import { z } from "zod";

import { canSeeSkill } from "@/lib/features/registry/shared/skill-id";
import type { Db } from "@/lib/platform/database/database";
import { readStored } from "@/lib/platform/json/stored-json";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Message, msg } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";

/** `leader` is the skill that the case was routed to, if any. */
const caseResult = z.object({
  query: z.string(),
  shouldTrigger: z.boolean(),
  leader: z.string().nullable(),
  passed: z.boolean(),
});

/** Golden cases of one skill that a version makes fail. `culprit` is that skill, or another that takes its requests. */
const regression = z.object({
  culprit: z.string(),
  version: z.string(),
  isPending: z.boolean(),
  queries: z.array(z.string()),
});

/** How one skill's golden cases did in the last round. */
const goldenOutcome = z.object({ results: z.array(caseResult), flags: z.array(regression) });

export type GoldenCaseResult = z.output<typeof caseResult>;
export type Regression = z.output<typeof regression>;
export type GoldenOutcome = z.output<typeof goldenOutcome>;

/** The instance value whose message says why the last round of golden cases failed. A successful round removes it. */
export const ROUND_FAILURE = "golden round held up";

/** Every skill's outcome or, given `skill`, its own and those in which it is a culprit. */
export async function unsafeReadOutcomes(db: Db, skill?: string): Promise<Map<string, GoldenOutcome>> {
  const rows = await db.goldenOutcome.findMany({
    where: skill ? { OR: [{ skillId: skill }, { culprits: { has: skill } }] } : {},
    orderBy: { skillId: "asc" },
  });
  return new Map(rows.map(({ skillId, outcome }) => [skillId, readStored(goldenOutcome, outcome)]));
}

export const regressionView = z.object({
  sentence: messageView,
  queries: z.array(z.string()),
  skill: z.string(),
});

/** As much of a regression as this person may know. `skill` is the skill that they should look at. */
export function toRegressionView(
  person: Person,
  victim: string,
  flag: Regression,
): z.input<typeof regressionView> {
  const { culprit, queries } = flag;
  return {
    sentence: describeRegression(person, victim, flag),
    queries: canSeeSkill(person, victim) ? queries : [],
    skill: canSeeSkill(person, culprit) ? culprit : victim,
  };
}

function describeRegression(
  person: Person,
  victim: string,
  { culprit, version: number, isPending, queries }: Regression,
): Message {
  const version = canSeeSkill(person, culprit)
    ? `${culprit}@${number}`
    : msg("hidden_skill_version", "A version of a skill that you can't see");
  if (!canSeeSkill(person, victim))
    return msg(
      "golden_hidden_cases_taken",
      "{version} {isPending, select, true {would take} other {takes}} golden cases away from a skill that you can't see.",
      { version, isPending },
    );
  const values = { version, isPending, count: queries.length };
  return culprit === victim
    ? msg(
        "golden_cases_failed",
        "{version} {isPending, select, true {would fail} other {fails}} {count, plural, one {# golden case} other {# golden cases}} that the skill passed before.",
        values,
      )
    : msg(
        "golden_cases_taken",
        "{version} {isPending, select, true {would take} other {takes}} {count, plural, one {# golden case} other {# golden cases}} away from {skill}.",
        { ...values, skill: victim },
      );
}

/** The regressions that involve `skill` or, without it, any skill that this person can see. */
export function visibleRegressions(person: Person, outcomes: Map<string, GoldenOutcome>, skill?: string) {
  const concerns = (id: string) => (skill ? id === skill : canSeeSkill(person, id));
  return [...outcomes].flatMap(([victim, { flags }]) =>
    flags
      .filter(({ culprit }) => concerns(victim) || concerns(culprit))
      .map((flag) => toRegressionView(person, victim, flag)),
  );
}

export const regressionKey = ({ culprit, version, isPending }: Omit<Regression, "queries">) =>
  `${culprit}@${version} ${isPending}`;
