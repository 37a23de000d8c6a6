import semver from "semver";

import type { Manifest } from "@/lib/bundle/manifest";
import { highestRisk, type Risk } from "@/lib/bundle/risk";
import { lockSubject, type Prisma, type Transaction } from "@/lib/infra/database";

import { indexForSearch } from "./search";

export const VERSION_STATUSES = ["live", "held", "superseded", "in_review", "rejected", "yanked"] as const;
export type VersionStatus = (typeof VERSION_STATUSES)[number];

export const withSkill = {
  omit: { instructions: true },
  include: { skill: { include: { scope: true } } },
} as const;

export type StoredVersion = Prisma.VersionGetPayload<typeof withSkill>;
type Skill = StoredVersion["skill"];

/** The version that a reference names: `@version`, or else the one that the catalog shows. */
export async function unsafeFindVersion(db: Transaction, reference: string) {
  const [skillId, number] = reference.split("@");
  const version = await db.version.findFirst({
    where: number ? { skillId, number } : { currentOf: { id: skillId } },
    ...withSkill,
  });
  return version && { ...version, namespace: version.skill.namespace };
}

export function manifestOf(version: { manifest: string }): Manifest {
  return JSON.parse(version.manifest) as Manifest;
}

/** What the version's grants and manifest make it, unless an admin has raised the whole skill. */
export function effectiveRisk(version: { risk: Risk }, skill: Pick<Skill, "treatAsHighRisk"> | null): Risk {
  return highestRisk(version.risk, skill?.treatAsHighRisk ? "high" : "low");
}

export function statusOf(
  version: Pick<StoredVersion, "id" | "state" | "held">,
  skill: Pick<Skill, "currentVersionId" | "isLive">,
): VersionStatus {
  if (version.state !== "ready") return version.state;
  if (skill.isLive && skill.currentVersionId === version.id) return "live";
  return version.held ? "held" : "superseded";
}

export function newestFirst<Version extends { number: string }>(versions: Version[]): Version[] {
  return versions.toSorted((a, b) => semver.rcompare(a.number, b.number));
}

/** Changes to one skill's versions take turns. Take this before reading what they depend on. */
export function lockSkill(tx: Transaction, skillId: string): Promise<void> {
  return lockSubject(tx, `skill ${skillId}`);
}

export async function setCurrent(
  tx: Transaction,
  versionId: string,
  { isLive }: { isLive: boolean },
): Promise<void> {
  const version = await tx.version.findUniqueOrThrow({ where: { id: versionId } });
  await tx.skill.update({ where: { id: version.skillId }, data: { currentVersionId: versionId, isLive } });
  await indexForSearch(tx, version);
}

/** Follows a publish or an approved review: the version goes live unless it waits, is held, or a newer one is live. */
export async function releaseIfDue(tx: Transaction, versionId: string): Promise<VersionStatus> {
  const { skill, ...version } = await tx.version.findUniqueOrThrow({
    where: { id: versionId },
    select: {
      id: true,
      number: true,
      state: true,
      held: true,
      skill: {
        select: { isLive: true, currentVersionId: true, currentVersion: { select: { number: true } } },
      },
    },
  });
  const liveNumber = skill.isLive ? skill.currentVersion?.number : undefined;
  const isDue =
    version.state === "ready" && !version.held && (!liveNumber || semver.gt(version.number, liveNumber));
  if (isDue || !skill.isLive) await setCurrent(tx, versionId, { isLive: isDue });
  return isDue ? "live" : statusOf(version, skill);
}
