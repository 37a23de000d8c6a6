import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { findDraft } from "@/lib/features/authoring/drafts/shared/draft-access";
import { readDraftBundle } from "@/lib/features/authoring/drafts/shared/publishing";
import { contentObstacle } from "@/lib/features/registry/shared/stored-files";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import type { Context } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import type { Subject } from "../shared/subject";
import { denialObstacle, tryObstacle, unreviewedScripts } from "./subject-rules";

export async function resolveDraft(
  db: Db,
  person: Person,
  id: string,
  authorize: Context["authorize"],
): Promise<Subject> {
  const draft = await authorize(findDraft(db, id, person), id);
  const { namespace, scope, skillId, baseVersion, originVersion } = draft;
  const forbidden = permissionObstacle(person, "runs.start", namespace);
  if (forbidden) throw forbidden;
  const bundle = await readDraftBundle(db, person, draft);
  const { manifest, digest, name, description, instructions, triggers } = bundle;

  // The draft follows the rules of the skill that it changes, the one that it was copied from, and its own namespace.
  const sources = [baseVersion, originVersion].filter((version) => version !== null);
  for (const version of sources) {
    const obstacle = await sourceObstacle(db, person, version, manifest);
    if (obstacle) throw obstacle;
  }
  const unpublished = baseVersion ? null : { id: namespace, namespace, approvalPolicy: null, scope };
  const denial = unpublished && (await denialObstacle(db, person, unpublished, manifest));
  if (denial) throw denial;

  return {
    namespace,
    skillId,
    draftId: id,
    digest,
    name,
    description,
    instructions,
    examples: triggers,
    manifest,
    canReadFiles: true,
    files: bundle.files.map(({ path, executable, bytes }) => ({
      path,
      executable,
      size: bytes.length,
      read: async () => bytes,
    })),
    scripts: await unreviewedScripts(db, person, manifest, { namespace, sources, unpublished }),
  };
}

async function sourceObstacle(
  db: Db,
  person: Person,
  version: StoredVersion,
  manifest: Manifest,
): Promise<Refusal | null> {
  // Any other refusal would name a skill that this person can't see.
  if (!person.rolesByNamespace.has(version.skill.namespace))
    return new Refusal(
      "forbidden",
      msg("try_origin_hidden", "This draft was copied from a skill that you can't run, so you can't try it."),
    );
  return (await tryObstacle(db, person, version, manifest)) ?? (await contentObstacle(db, person, version));
}
