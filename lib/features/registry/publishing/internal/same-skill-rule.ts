// Two skills with the same name must never silently replace each other.

import type { Bundle } from "@/lib/engine/bundle/read-bundle";
import { isInAgentFolder } from "@/lib/engine/bundle/upload/mirrors";
import { countShared, termsIn } from "@/lib/engine/matching/tokens";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";

import type { StoredSkill } from "../../shared/versions";

/** Two descriptions that share fewer than this fraction of their words are unrelated. */
const MIN_SHARED_WORDS = 0.2;

/** The source and the folder that a synced skill comes from. */
export interface SyncOrigin {
  sourceId: string;
  path: string;
  /** The folders of all the skills that the source has now. */
  paths: Set<string>;
  /** The skill's previous id, if the source renamed it. */
  formerId?: string;
}

const conflict = (message: Message) => new Refusal("conflict", message);

/** Ignores case, punctuation and Latin accents. Marks in other scripts are kept, because they make a different letter. */
export function normalizeName(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=[a-z])\p{M}+|[^\p{L}\p{M}\p{N}+#]|\p{Variation_Selector}/gu, "");
}

/** Refuses the skill in `folder` if another skill of the same upload, `holder`, already has its slug. */
export function duplicateObstacle(folder: string, holder: { folder: string; name: string }): Refusal | null {
  if (folder === holder.folder) return null;
  const advice = isInAgentFolder(folder)
    ? msg(
        "duplicate_copy_advice",
        "If this is a copy of that skill, make their files identical. Otherwise, rename one of them.",
      )
    : msg("duplicate_rename_advice", "Rename one of them.");
  return conflict(
    msg("skill_id_duplicated", 'The skill "{name}" in {folder} already has this ID. {advice}', {
      name: holder.name,
      folder: holder.folder,
      advice,
    }),
  );
}

/** Two names can share a slug without being one name: 事例 and 示例 sound alike, and C++ is not C#. */
export function nameObstacle(skillId: string, name: string, taken: string): Refusal | null {
  if (normalizeName(name) === normalizeName(taken)) return null;
  return conflict(
    msg(
      "skill_id_taken",
      '"{name}" would get the ID {skill}, which belongs to "{taken}". Choose a different name.',
      { name, skill: skillId, taken },
    ),
  );
}

/** A synced skill gets new content only from its own source, and a source never takes over another skill. */
export function originObstacle(
  skill: Pick<StoredSkill, "id" | "sourceId" | "sourcePath">,
  sync: SyncOrigin | undefined,
): Refusal | null {
  if (!sync)
    return skill.sourceId
      ? conflict(
          msg("skill_is_synced", "{skill} is synced from a source. Edit it there.", { skill: skill.id }),
        )
      : null;
  if (skill.sourceId === null) {
    return conflict(
      msg(
        "skill_not_from_source",
        "{skill} already exists and didn't come from this source. Rename one of them or, if they are the same skill, upload the source's copy once and sync again.",
        { skill: skill.id },
      ),
    );
  }
  if (skill.sourceId !== sync.sourceId)
    return conflict(
      msg("skill_from_other_source", "{skill} comes from another source. Rename one of them.", {
        skill: skill.id,
      }),
    );
  const isDuplicate = skill.sourcePath !== sync.path && sync.paths.has(skill.sourcePath!);
  return isDuplicate
    ? conflict(
        msg(
          "skill_from_other_folder",
          "{skill} already comes from the folder {folder}. Rename one of them.",
          { skill: skill.id, folder: skill.sourcePath! },
        ),
      )
    : null;
}

/** Whether a bundle shares neither its wording nor any file with the version before it. */
export async function isUnrelated(
  tx: Db,
  bundle: Bundle,
  latest: { id: string; description: string },
): Promise<boolean> {
  const [ours, theirs] = [termsIn(bundle.description), termsIn(latest.description)];
  if (countShared(ours, theirs) >= MIN_SHARED_WORDS * Math.min(ours.size, theirs.size)) return false;
  const hashes = bundle.files
    .filter(({ path, bytes }) => bytes.length > 0 && !/^licen[sc]e/i.test(path))
    .map(({ hash }) => hash);
  return (await tx.versionFile.count({ where: { versionId: latest.id, hash: { in: hashes } } })) === 0;
}
