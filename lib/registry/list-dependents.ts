import { z } from "zod";

import { plural } from "@/lib/base/wording";
import type { Prisma, Transaction } from "@/lib/infra/database";
import type { Person } from "@/lib/kernel/actor";
import { defineQuery } from "@/lib/kernel/operation";

import { skillId } from "./skill-id";
import { manifestOf, type StoredSkill, unsafeFindVersion } from "./versions";

const RECENT_DAYS = 30;

const dependent = z.object({ skill: z.string().nullable(), reason: z.string() });

export type Dependent = z.output<typeof dependent>;

/** The skills that send calls to this one. */
export function callersOf(id: string): Prisma.SkillWhereInput {
  const namesIt = { dependsOn: { has: id } };
  return {
    id: { not: id },
    OR: [
      { replacementId: id },
      { archivedAt: null, OR: [{ isLive: true, currentVersion: namesIt }, { canary: { version: namesIt } }] },
    ],
  };
}

export function unsafeFindDependentSkills(db: Transaction, id: string) {
  return db.skill.findMany({
    where: callersOf(id),
    include: { currentVersion: { select: { manifest: true } } },
    orderBy: { id: "asc" },
  });
}

export async function findDependents(
  db: Transaction,
  reader: Person,
  { id, replacementId }: StoredSkill,
): Promise<Dependent[]> {
  const skills = (await unsafeFindDependentSkills(db, id)).filter((skill) =>
    reader.rolesByNamespace.has(skill.namespace),
  );
  const unfinished = await db.run.count({
    where: { skillId: id, status: { in: ["waiting_approval", "queued"] } },
  });
  // A deprecated skill's callers go on to its replacement.
  const schedules = replacementId
    ? 0
    : await db.schedule.count({ where: { skillId: id, nextAt: { not: null } } });
  const since = new Date(Date.now() - RECENT_DAYS * 86_400_000);
  const tokens = replacementId
    ? 0
    : await db.apiToken.count({
        where: { revokedAt: null, runs: { some: { skillId: id, createdAt: { gte: since } } } },
      });
  return [
    ...skills.map((skill) => ({
      skill: skill.id,
      reason: `${skill.id} ${skill.replacementId === id ? "is deprecated in its favour" : manifestOf(skill.currentVersion!).chain ? "has it as a step" : "falls back on it"}.`,
    })),
    ...(unfinished > 0 ? [{ skill: null, reason: `It has ${plural(unfinished, "run")} yet to start.` }] : []),
    ...(schedules > 0 ? [{ skill: null, reason: `It runs on ${plural(schedules, "schedule")}.` }] : []),
    ...(tokens > 0
      ? [{ skill: null, reason: `${plural(tokens, "API token")} called it in the last ${RECENT_DAYS} days.` }]
      : []),
  ];
}

export const listDependents = defineQuery({
  name: "skills.listDependents",
  summary: "List what would stop working if a skill were archived.",
  route: "GET /skills/{skill}/dependents",
  permission: "skills.read",
  input: z.object({ skill: skillId }),
  output: z.object({ items: z.array(dependent) }),
  target: (input) => input.skill,
  async handle({ skill: id }, { db, authorize, person }) {
    const { skill } = await authorize(unsafeFindVersion(db, id));
    return { items: await findDependents(db, person, skill) };
  },
});
