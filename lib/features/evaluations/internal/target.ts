// The version or draft that an evaluation is about, and who may see its cases and results.

import { z } from "zod";

import { findDraft, type StoredDraft } from "@/lib/features/authoring/drafts/shared/draft-access";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { contentObstacle } from "@/lib/features/registry/shared/stored-files";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import { resolveSubject } from "@/lib/features/tryouts/shared/resolve-subject";
import type { SubjectReference } from "@/lib/features/tryouts/shared/subject";
import type { Db } from "@/lib/platform/database/database";
import { asRefusal, type Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { id } from "@/lib/platform/kernel/inputs";
import type { Context } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

export const targetFields = { skill: skillReference.optional(), draft: id.optional() };

interface TargetInput {
  skill?: string;
  draft?: string;
}

export const namesOneTarget = z.refine<TargetInput>(
  ({ skill, draft }) => !skill !== !draft,
  issue(msg("evaluation_target_required", "Give either a skill or a draft.")),
);

export const nameOfTarget = ({ skill, draft }: TargetInput) => (skill ?? draft)!;

export type Target = { namespace: string; skillId?: string; digest: string } & (
  | { version: StoredVersion; draft?: undefined }
  | { draft: StoredDraft; version?: undefined }
);

export function toTarget(version: StoredVersion): Target {
  return { namespace: version.skill.namespace, skillId: version.skillId, digest: version.digest, version };
}

/** A draft that has been published stands for the version that it became. Pass the result to `authorize`. */
export async function findTarget(db: Db, person: Person, input: TargetInput): Promise<Target | null> {
  if (input.skill) {
    const version = await unsafeFindVersion(db, input.skill);
    return version && toTarget(version);
  }
  const draft = await findDraft(db, input.draft!, person);
  const published = draft?.publishedVersion;
  if (published) return findTarget(db, person, { skill: `${published.skillId}@${published.number}` });
  return draft && { namespace: draft.namespace, skillId: draft.skillId, digest: draft.digest, draft };
}

export function referenceTo({ version, draft }: Target): SubjectReference {
  return version ? { skill: `${version.skillId}@${version.number}` } : { draft: draft.id };
}

/**
 * Why this person may not see a target's cases and results; null if they may. Answers quote the skill's files and what
 * its scripts read, so they are for those who may both read and try it, or who read everybody's runs anyway.
 */
export async function readObstacle(db: Db, person: Person, target: Target): Promise<Refusal | null> {
  const hidden = target.version && (await contentObstacle(db, person, target.version));
  if (hidden) return hidden;
  if (can(person, "runs.readAll", target.namespace)) return null;
  // Results outlast a yank, and an edit that leaves a draft unreadable. The rules of the draft's sources still hold.
  const sources = [target.draft?.baseVersion, target.draft?.originVersion].filter((version) => !!version);
  for (const each of [target, ...sources.map(toTarget)]) {
    const refusal = await resolveSubject(db, person, referenceTo(each)).then(() => null, asRefusal);
    if (!refusal || refusal.code === "forbidden") return refusal;
  }
  return null;
}

export async function authorizeTarget(
  db: Db,
  { person, authorize }: Pick<Context, "person" | "authorize">,
  input: TargetInput,
): Promise<Target> {
  const target = await authorize(findTarget(db, person, input));
  const obstacle = await readObstacle(db, person, target);
  if (obstacle) throw obstacle;
  return target;
}
