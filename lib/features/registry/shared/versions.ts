import { withoutProvidedImports } from "@/lib/engine/bundle/check/dependencies";
import { type Finding, storedFindings } from "@/lib/engine/bundle/check/finding";
import { type Manifest, readStoredManifest } from "@/lib/engine/bundle/manifest/manifest";
import { highestRisk, type Risk } from "@/lib/engine/bundle/manifest/risk";
import { compareVersions } from "@/lib/engine/bundle/naming/version-number";
import { lookUpInTable } from "@/lib/engine/packages/table";
import { type Prisma, takeLock, takeSharedLock, type Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { readStored } from "@/lib/platform/json/stored-json";
import { type Message, msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { LIVE_LABELS } from "./skill-id";

export const VERSION_STATUSES = [
  "live",
  "canary",
  "held",
  "superseded",
  "in_review",
  "rejected",
  "yanked",
  "withdrawn",
] as const;
export type VersionStatus = (typeof VERSION_STATUSES)[number];

export const withSkill = {
  omit: { instructions: true, findings: true, changelog: true, goldenCases: true },
  include: { skill: { include: { scope: true } } },
} as const;

export type StoredVersion = Prisma.VersionGetPayload<typeof withSkill>;
export type StoredSkill = StoredVersion["skill"];

export function followsLive(reference: string): boolean {
  const [, selector] = reference.split("@");
  return !selector || LIVE_LABELS.includes(selector);
}

/** Serializes changes to each skill. Take this lock before reading anything that the change depends on. */
export function lockSkills(tx: Db, skillIds: string[]): Promise<void> {
  return takeLock(tx, ...skillIds.map((id) => `skill ${id}`));
}

/** Blocks changes to a skill until the transaction ends. Other readers are not blocked. */
export function lockSkillShared(tx: Db, skillId: string): Promise<void> {
  return takeSharedLock(tx, `skill ${skillId}`);
}

export function manifestOf(version: { manifest: string }): Manifest {
  return readStoredManifest(version.manifest);
}

export function findingsOf(version: { findings: string }): Finding[] {
  // The table of well-known packages may have gained a name since the version was checked.
  return withoutProvidedImports(
    readStored(storedFindings, version.findings),
    ({ ecosystem, name }) =>
      lookUpInTable(ecosystem, { name, members: [] }).length > 0 && readSettings().packages.usesTable,
  );
}

/** The version's own risk, or high if an admin has marked the skill as high risk. */
export function effectiveRisk(
  version: { risk: Risk },
  skill: Pick<StoredSkill, "treatAsHighRisk"> | null,
): Risk {
  return highestRisk(version.risk, skill?.treatAsHighRisk ? "high" : "low");
}

export function statusOf(
  version: Pick<StoredVersion, "id" | "state" | "held">,
  skill: Pick<StoredSkill, "currentVersionId" | "isLive">,
  canaryId?: string,
): VersionStatus {
  if (version.state !== "ready") return version.state;
  if (skill.isLive && skill.currentVersionId === version.id) return "live";
  if (version.id === canaryId) return "canary";
  return version.held ? "held" : "superseded";
}

export function newestFirst<Version extends { number: string }>(versions: Version[]): Version[] {
  return versions.toSorted((a, b) => compareVersions(b.number, a.number));
}

export function isBelowMinimum(
  number: string,
  { minimumVersion }: Pick<StoredSkill, "minimumVersion">,
): boolean {
  return minimumVersion !== null && compareVersions(number, minimumVersion) < 0;
}

const STATE_REASONS = {
  in_review: (version: string) => msg("version_in_review", "{version} is waiting for review.", { version }),
  rejected: (version: string) => msg("version_rejected", "{version} was rejected in review.", { version }),
  yanked: (version: string) => msg("version_yanked", "{version} was yanked.", { version }),
  withdrawn: (version: string) =>
    msg("version_withdrawn", "{version} was withdrawn from review, because its source no longer has it.", {
      version,
    }),
};

/** What decides whether a version may be used. */
export type VersionStanding = Pick<StoredVersion, "number" | "state"> & {
  skill: Pick<StoredSkill, "id" | "minimumVersion"> & { archivedAt: Date | string | null };
};

/** Why this version can't be run, released, labelled or downloaded; null if it can. */
export function loadObstacle({ skill, number, state }: VersionStanding): Refusal | null {
  const unavailable = (reason: Message) => new Refusal("unavailable", reason);
  const version = `${skill.id}@${number}`;
  if (skill.archivedAt)
    return unavailable(msg("skill_archived", "{skill} is archived.", { skill: skill.id }));
  if (state !== "ready") return unavailable(STATE_REASONS[state](version));
  return isBelowMinimum(number, skill)
    ? unavailable(
        msg("version_below_minimum", "{version} is below the minimum version, {minimum}.", {
          version,
          minimum: skill.minimumVersion!,
        }),
      )
    : null;
}

/** Refuses a caller who named no version when none is live. The catalog's fallback, the newest version, is only for display. */
export function liveObstacle(
  { skill }: { skill: Pick<StoredSkill, "id" | "isLive"> },
  isNamed: boolean,
): Refusal | null {
  if (isNamed || skill.isLive) return null;
  return new Refusal(
    "unavailable",
    msg("skill_not_live", "{skill} has no live version. Release one, or specify one with @version.", {
      skill: skill.id,
    }),
  );
}

/** The skills that call this one, as a chain step, a fallback or a replacement. */
export function whereDependsOn(id: string): Prisma.SkillWhereInput {
  const dependsOnSkill = { dependsOn: { has: id } };
  return {
    id: { not: id },
    OR: [
      { replacementId: id },
      {
        archivedAt: null,
        OR: [{ isLive: true, currentVersion: dependsOnSkill }, { canary: { version: dependsOnSkill } }],
      },
    ],
  };
}

/** Why this version can't be downloaded or installed; null if it can. */
export function installObstacle(
  version: VersionStanding & { skill: Pick<StoredSkill, "serverOnly"> },
): Refusal | null {
  if (!version.skill.serverOnly) return loadObstacle(version);
  return new Refusal(
    "unavailable",
    msg("skill_server_only", "{skill} is server-only. It runs in Skillyard and can't be installed.", {
      skill: version.skill.id,
    }),
  );
}
