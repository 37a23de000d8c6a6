// What depends on a skill: other skills, schedules, unfinished runs and API tokens.

import { compact } from "es-toolkit";
import { z } from "zod";

import { stepSkillReference } from "@/lib/engine/bundle/manifest/chain";
import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Message, msg } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";

import { unsafeFindVersion } from "../shared/find-version";
import { isLabel } from "../shared/skill-id";
import {
  followsLive,
  manifestOf,
  type StoredSkill,
  type StoredVersion,
  whereDependsOn,
} from "../shared/versions";
import { findRollbackTarget } from "./current-version";
import { breaksRedirect } from "./redirects";

const RECENT_DAYS = 30;

export const dependentView = z.object({ skill: z.string().nullable(), reason: messageView });

export type Dependent = z.output<typeof dependentView>;
type FoundDependent = z.input<typeof dependentView>;

export async function unsafeFindDependentSkills(db: Db, id: string) {
  // Postgres can't use an index for `whereDependsOn` alone, and would read every skill's version.
  const candidates = await db.$queryRaw<{ id: string }[]>`
    SELECT skill_id AS id FROM versions WHERE depends_on <> '{}' AND ${id} = ANY(depends_on)
    UNION SELECT id FROM skills WHERE replacement_id = ${id}`;
  if (candidates.length === 0) return [];
  return db.skill.findMany({
    where: { AND: [{ id: { in: candidates.map((each) => each.id) } }, whereDependsOn(id)] },
    include: { currentVersion: { select: { manifest: true } } },
    orderBy: { id: "asc" },
  });
}

type DependentSkill = Awaited<ReturnType<typeof unsafeFindDependentSkills>>[number];

function describeSkills(skills: DependentSkill[], id: string, reader: Person): FoundDependent[] {
  return skills
    .filter(({ namespace }) => reader.rolesByNamespace.has(namespace))
    .map((skill) => ({
      skill: skill.id,
      reason:
        skill.replacementId === id
          ? msg("dependent_redirect", "{skill} is deprecated and redirects to this skill.", {
              skill: skill.id,
            })
          : manifestOf(skill.currentVersion!).chain
            ? msg("dependent_step", "{skill} uses this skill as a step.", { skill: skill.id })
            : msg("dependent_fallback", "{skill} uses this skill as its fallback.", { skill: skill.id }),
    }));
}

const describeCount = (count: number, reason: Message) => (count > 0 ? [{ skill: null, reason }] : []);
const describeSchedules = (count: number) =>
  describeCount(
    count,
    msg("dependent_schedules", "{count, plural, one {# schedule runs} other {# schedules run}} this skill.", {
      count,
    }),
  );

/** What would stop working if this version were yanked. `skills` includes private skills, and `dependents` does not. */
export async function findBrokenByYank(db: Db, reader: Person, version: StoredVersion) {
  const { skill } = version;
  const previous = await findRollbackTarget(db, skill, version.number);
  const successor = previous && (await unsafeFindVersion(db, `${skill.id}@${previous.number}`));
  const hasSuccessor = successor && (isRunnable(manifestOf(successor)) || !isRunnable(manifestOf(version)));
  const wouldBreak = async (reference: string) => {
    const [id, selector] = reference.split("@");
    const isRedirected = skill.replacementId && (!selector || isLabel(selector));
    if (id !== skill.id || version.state !== "ready" || isRedirected) return false;
    if (followsLive(reference)) return skill.isLive && skill.currentVersionId === version.id && !hasSuccessor;
    return (await unsafeFindVersion(db, reference))?.id === version.id;
  };

  const losesRedirect = (other: DependentSkill) =>
    other.replacementId === skill.id &&
    !skill.replacementId &&
    skill.currentVersionId === version.id &&
    successor &&
    breaksRedirect(other, manifestOf(version), manifestOf(successor));

  const skills: DependentSkill[] = [];
  for (const other of await unsafeFindDependentSkills(db, skill.id))
    if (losesRedirect(other) || (await Promise.all(referencesOf(other).map(wouldBreak))).includes(true))
      skills.push(other);
  const schedules = await db.schedule.groupBy({
    by: ["reference"],
    where: { skillId: skill.id, nextAt: { not: null } },
    _count: true,
  });
  let scheduled = 0;
  for (const { reference, _count } of schedules) if (await wouldBreak(reference)) scheduled += _count;
  const dependents = [...describeSkills(skills, skill.id, reader), ...describeSchedules(scheduled)];
  return { skills, dependents, successor };
}

function referencesOf({ namespace, replacementId, currentVersion }: DependentSkill): string[] {
  const { chain, fallback } = manifestOf(currentVersion!);
  const named = [...(chain?.steps ?? []), ...(fallback.skill ? [{ skill: fallback.skill }] : [])];
  return compact([replacementId, ...named.map((each) => stepSkillReference(each, namespace))]);
}

export async function findDependentSkills(db: Db, reader: Person, id: string): Promise<FoundDependent[]> {
  return describeSkills(await unsafeFindDependentSkills(db, id), id, reader);
}

export async function findDependents(
  db: Db,
  reader: Person,
  { id, replacementId }: StoredSkill,
): Promise<FoundDependent[]> {
  const unfinished = await db.run.count({
    where: { skillId: id, status: { in: ["waiting_approval", "queued"] } },
  });
  const dependents = [
    ...(await findDependentSkills(db, reader, id)),
    ...describeCount(
      unfinished,
      msg("dependent_runs", "{count, plural, one {# run is} other {# runs are}} waiting to start.", {
        count: unfinished,
      }),
    ),
  ];
  // A deprecated skill's schedules and tokens are redirected to its replacement.
  if (replacementId) return dependents;
  const since = new Date(Date.now() - RECENT_DAYS * 86_400_000);
  const tokens = await db.apiToken.count({
    where: { revokedAt: null, runs: { some: { skillId: id, createdAt: { gte: since } } } },
  });
  return [
    ...dependents,
    ...describeSchedules(await db.schedule.count({ where: { skillId: id, nextAt: { not: null } } })),
    ...describeCount(
      tokens,
      msg(
        "dependent_tokens",
        "{count, plural, one {# API token} other {# API tokens}} called this skill in the last {days} days.",
        { count: tokens, days: RECENT_DAYS },
      ),
    ),
  ];
}
