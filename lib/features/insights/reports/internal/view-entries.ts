import type { z } from "zod";

import { canSeeSkill, visibleSkillName } from "@/lib/features/registry/shared/skill-id";
import type { Db } from "@/lib/platform/database/database";
import { readStored } from "@/lib/platform/json/stored-json";
import { can } from "@/lib/platform/kernel/access";
import { type Person, translatorOf } from "@/lib/platform/kernel/actor";
import { mapValues } from "@/lib/platform/messages/message";

import { type entryView, storedEntry } from "../shared/entry";
import { OTHER_SKILL } from "../shared/verdicts";

export interface EntryRow {
  skillId: string;
  namespace: string;
  newRules: string[];
  body: string;
}

/** Adds follow-ups to stored entries, and hides the skills and users that the reader may not see. */
export async function viewEntries(
  db: Db,
  reader: Person,
  rows: EntryRow[],
): Promise<z.input<typeof entryView>[]> {
  const followUps = await db.followUp.findMany({
    where: { skillId: { in: rows.map(({ skillId }) => skillId) } },
    include: { assignee: { select: { name: true, email: true } } },
  });
  const followUpOf = new Map(followUps.map((each) => [`${each.skillId} ${each.rule}`, each]));
  const nameOf = (skill: string) => translatorOf(reader)(visibleSkillName(reader, skill));
  return rows.map(({ skillId, namespace, newRules, body }) => {
    const entry = readStored(storedEntry, body);
    const { skills, users } = entry.dependents;
    return {
      ...entry,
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
