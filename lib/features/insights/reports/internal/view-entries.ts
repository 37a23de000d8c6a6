import type { z } from "zod";

import { canSeeSkill, visibleSkillName } from "@/lib/features/registry/shared/skill-id";
import { type Db, Prisma } from "@/lib/platform/database/database";
import { readStored } from "@/lib/platform/json/stored-json";
import { can } from "@/lib/platform/kernel/access";
import { type Person, translatorOf } from "@/lib/platform/kernel/actor";
import { addDays } from "@/lib/platform/kernel/days";
import { mapValues } from "@/lib/platform/messages/message";

import { sumCostsBy } from "../../costs/shared/sum-costs";
import { withinPeriod } from "../../usage/shared/usage-filter";
import { type entryView, storedEntry } from "../shared/entry";
import { OTHER_SKILL, REPORT_DAYS } from "../shared/verdicts";

export interface EntryRow {
  skillId: string;
  namespace: string;
  newRules: string[];
  body: string;
}

/** SQL for the skills' daily tokens in the period that ends on `lastDay`. */
export function tokensUpTo(lastDay: string): Prisma.Sql {
  const period = { from: addDays(lastDay, 1 - REPORT_DAYS), to: lastDay };
  return Prisma.sql`facet = 'all' AND skill_id <> '' AND ${withinPeriod(period)}`;
}

/** Adds follow-ups and costs to stored entries, and hides the skills and users that the reader may not see. */
export async function viewEntries(
  db: Db,
  reader: Person,
  lastDay: string,
  rows: EntryRow[],
): Promise<z.input<typeof entryView>[]> {
  const skillIds = rows.map(({ skillId }) => skillId);
  const costsUpTo = (day: string) =>
    sumCostsBy(db, Prisma.sql`${tokensUpTo(day)} AND skill_id = ANY(${skillIds})`, Prisma.sql`skill_id`);
  const [costOf, costBeforeOf] = [await costsUpTo(lastDay), await costsUpTo(addDays(lastDay, -REPORT_DAYS))];
  const followUps = await db.followUp.findMany({
    where: { skillId: { in: skillIds } },
    include: { assignee: { select: { name: true, email: true } } },
  });
  const followUpOf = new Map(followUps.map((each) => [`${each.skillId} ${each.rule}`, each]));
  const nameOf = (skill: string) => translatorOf(reader)(visibleSkillName(reader, skill));
  return rows.map(({ skillId, namespace, newRules, body }) => {
    const entry = readStored(storedEntry, body);
    const { skills, users } = entry.dependents;
    return {
      ...entry,
      now: { ...entry.now, cost: costOf(skillId) },
      before: { ...entry.before, cost: costBeforeOf(skillId) },
      findings: entry.findings.map(({ rule, evidence, other }) => {
        const { assignee = null, snoozedUntil = null } = followUpOf.get(`${skillId} ${rule}`) ?? {};
        return {
          rule,
          evidence: other
            ? mapValues(evidence, (text) => text.replace(OTHER_SKILL, nameOf(other)))
            : evidence,
          other: other && canSeeSkill(reader, other) ? other : null,
          isNew: newRules.includes(rule),
          assignee,
          snoozedUntil: snoozedUntil && snoozedUntil > new Date() ? snoozedUntil : null,
        };
      }),
      dependents: {
        ...entry.dependents,
        skills: skills.filter(({ skill }) => canSeeSkill(reader, skill)),
        users: can(reader, "runs.readAll", namespace) ? users : [],
      },
      without: {
        ...entry.without,
        reached: entry.without.reached.map(({ skill, count }) => ({
          skill: skill && nameOf(skill),
          count,
        })),
      },
    };
  });
}
