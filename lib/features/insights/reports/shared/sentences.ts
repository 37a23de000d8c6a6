// Describes the parts of a report entry, for both the console and the exports.

import {
  allOf,
  listOf,
  type Message,
  msg,
  phrase,
  sentences,
  verbatim,
} from "@/lib/platform/messages/message";

import type { ReportingCoverage, Dependents, EntryView, Rerouting } from "./entry";
import { RULES, type AuditRule } from "./verdicts";

/** Each takes the `skill` that depends on the audited one. */
export const DEPENDS_AS = {
  step: phrase("{skill} uses this skill as a step."),
  fallback: phrase("{skill} uses this skill as its fallback."),
  redirect: phrase("{skill} is deprecated and redirects to this skill."),
};

export function describeCallers({ schedules, redirected, people, tokens }: Dependents): Message[] {
  return [
    schedules > 0 &&
      phrase("{schedules, plural, one {# schedule runs} other {# schedules run}} this skill.", { schedules }),
    redirected > 0 &&
      phrase(
        "{redirected, plural, one {# call was} other {# calls were}} redirected from this skill to its replacement.",
        { redirected },
      ),
    people > 0 &&
      (tokens > 0
        ? phrase(
            "Used by {people, plural, one {# user} other {# users}}, including through {tokens, plural, one {# API token} other {# API tokens}}.",
            { people, tokens },
          )
        : phrase("Used by {people, plural, one {# user} other {# users}}.", { people })),
  ].filter((sentence) => sentence !== false);
}

export function describeDependents(dependents: Dependents): Message {
  const skills = dependents.skills.map(({ skill, as }) => ({ ...DEPENDS_AS[as], params: { skill } }));
  const [first, ...rest] = [...skills, ...describeCallers(dependents)];
  return first ? sentences(first, ...rest) : phrase("Nothing that you have access to depends on this skill.");
}

export function describeRerouting({ of, reached }: Rerouting): Message {
  const total = reached.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return phrase("This skill has no routed requests or examples to test with.");
  const noSkill = phrase("no matching skill");
  const skills = allOf(
    reached.map(({ skill, count }) =>
      phrase("{skill} ({count, number})", { skill: skill ?? noSkill, count }),
    ),
  );
  return of === "requests"
    ? phrase(
        "Without this skill, its {total, plural, one {# recent request} other {# recent requests}} would go to: {skills}.",
        { total, skills },
      )
    : phrase(
        "Without this skill, its {total, plural, one {# example} other {# examples}} would go to: {skills}.",
        { total, skills },
      );
}

export function describeCoverage({ reporting, of }: ReportingCoverage): Message {
  return phrase(
    "{reporting, number} of {of, plural, one {# user} other {# users}} reported usage from their agents.",
    { reporting, of },
  );
}

/** The entry's own text is already worded for its reader. */
export function describeFindings({ findings, reason }: EntryView): Message[] {
  return [
    ...(reason ? [verbatim(reason)] : []),
    ...findings.map(({ rule, evidence, isNew, assignee, snoozedUntil }) => {
      const { title } = RULES[rule];
      const notes = [
        isNew && msg("finding_note_new", "new"),
        assignee && phrase("assigned to {name}", { name: assignee.name }),
        snoozedUntil && msg("finding_note_snoozed", "snoozed"),
      ].filter((note) => !!note);
      return notes.length > 0
        ? phrase("{title} ({notes}): {evidence}", { title, notes: listOf(notes), evidence })
        : phrase("{title}: {evidence}", { title, evidence });
    }),
  ];
}

/** The rules that the previous report found and this one doesn't. */
export function resolvedRules({ previous, findings }: EntryView): AuditRule[] {
  return previous?.rules.filter((rule) => !findings.some((each) => each.rule === rule)) ?? [];
}
