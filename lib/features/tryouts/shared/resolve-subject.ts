import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { listStoredFiles, contentObstacle, mayContainKey } from "@/lib/features/registry/shared/stored-files";
import { liveObstacle, loadObstacle, manifestOf } from "@/lib/features/registry/shared/versions";
import { authorizeVisibleTo } from "@/lib/features/runs/shared/choose-version";
import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import type { Context } from "@/lib/platform/kernel/operation";

import { resolveDraft } from "../internal/resolve-draft";
import { tryObstacle, unreviewedScripts } from "../internal/subject-rules";
import type { Subject, SubjectReference } from "./subject";

/**
 * Applies every rule on who may try or evaluate a skill, and throws the refusal. An operation passes its `authorize`.
 * A worker calls this again before it starts, since rights and drafts change.
 */
export function resolveSubject(
  db: Db,
  person: Person,
  reference: SubjectReference,
  authorize: Context["authorize"] = authorizeVisibleTo(person),
): Promise<Subject> {
  if ("draft" in reference) return resolveDraft(db, person, reference.draft, authorize);
  return resolveVersion(db, person, reference.skill, authorize);
}

async function resolveVersion(
  db: Db,
  person: Person,
  reference: string,
  authorize: Context["authorize"],
): Promise<Subject> {
  const version = await authorize(unsafeFindVersion(db, reference), reference);
  const { id, namespace, skillId, number, digest, name, description, state } = version;
  const manifest = manifestOf(version);
  // A reviewer must be able to try what they are asked to approve.
  const isInReview = state === "in_review";
  const hidden = await contentObstacle(db, person, version);
  const obstacle =
    (await tryObstacle(db, person, version, manifest)) ??
    loadObstacle(isInReview ? { ...version, state: "ready" } : version) ??
    liveObstacle(version, reference.includes("@")) ??
    (hidden && (await mayContainKey(db, version)) ? hidden : null);
  if (obstacle) throw obstacle;

  const { instructions } = await db.version.findUniqueOrThrow({
    where: { id },
    select: { instructions: true },
  });
  return {
    namespace,
    skillId,
    versionId: id,
    number,
    digest,
    name,
    description,
    instructions,
    examples: version.triggers,
    manifest,
    canReadFiles: !hidden,
    files: hidden ? [] : await listStoredFiles(db, id),
    scripts:
      isInReview || !isRunnable(manifest)
        ? await unreviewedScripts(db, person, manifest, { namespace, sources: [version] })
        : { kind: "published", version },
  };
}
