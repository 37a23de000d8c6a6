// A draft becomes a version by the registry's own publishing path, and so under its review rule.

import { carryOverEvaluations } from "@/lib/features/evaluations/shared/carry-over";
import { prepareEditedFiles, publishEdit } from "@/lib/features/registry/publishing/shared/edits";
import { prepareNewSkill, publishNewSkill } from "@/lib/features/registry/publishing/shared/new-skill";
import { lockSkills } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

import { recordAcceptance } from "../../proposals/shared/draft-events";
import { draftEditObstacle, type StoredDraft } from "./draft-access";
import { findOvertakingVersion, isBaseHeld } from "./draft-base";
import { readDraftFiles } from "./draft-files";

/** Reads and checks the draft as a skill, or throws why it isn't one. This is slow, so call it outside a transaction. */
export async function readDraftBundle(
  db: Db,
  reader: Person,
  draft: StoredDraft,
  alreadyRead?: Awaited<ReturnType<typeof readDraftFiles>>,
) {
  const source = alreadyRead ?? (await readDraftFiles(db, draft));
  const conflicted = source.files.find(({ hasConflict }) => hasConflict);
  if (conflicted)
    throw new Refusal(
      "conflict",
      msg("draft_has_conflict", "{path} has two conflicting edits. Choose what to keep first.", {
        path: conflicted.path,
      }),
    );
  if (!draft.baseVersion) return prepareNewSkill(db, reader, draft.namespace, source);
  return (await prepareEditedFiles(db, reader, draft.baseVersion, source.files)).bundle;
}

/** `draft` is locked. `digest` names the files that the publisher saw. */
export async function publishLockedDraft(
  tx: Db,
  publisher: Person,
  draft: StoredDraft,
  bundle: Awaited<ReturnType<typeof readDraftBundle>>,
  {
    digest,
    changelog,
    reason,
    hold,
  }: { digest: string; changelog?: string; reason?: string; hold?: boolean },
) {
  const obstacle = draftEditObstacle(publisher, draft);
  if (obstacle) throw obstacle;
  if (draft.digest !== digest || bundle.digest !== digest)
    throw new Refusal(
      "conflict",
      msg("draft_changed", "The draft has changed since you opened it. Check the changes, then try again."),
    );

  const options = {
    changelog,
    hold: hold ?? isBaseHeld(draft),
    coauthors: draft.editorEmails.filter((email) => email !== publisher.email),
  };
  const base = draft.baseVersion;
  const published = base
    ? await publishEdit(
        tx,
        publisher,
        { base, bundle },
        { ...options, latest: await lockUpToDate(tx, draft, base.skillId) },
      )
    : await publishNewSkill(tx, publisher, draft.scope, bundle, options);
  const { skill: skillId, version: number, status } = published.result;
  if (status === "unchanged")
    throw new Refusal(
      "conflict",
      msg("draft_unchanged", "The draft is the same as version {version}, so there is nothing to publish.", {
        version: number,
      }),
    );

  // Otherwise copying a skill would be a way to hand out its files.
  if (!base && draft.originVersion?.skill.serverOnly)
    await tx.skill.update({ where: { id: skillId }, data: { serverOnly: true } });
  await carryOverEvaluations(tx, draft.id, skillId, number);
  await tx.draftFile.updateMany({ where: { draftId: draft.id }, data: { bytes: null } });
  await tx.draft.update({
    where: { id: draft.id },
    data: {
      status: "accepted",
      name: bundle.name,
      updatedAt: new Date(),
      publishedVersion: { connect: { skillId_number: { skillId, number } } },
    },
  });
  if (draft.status === "proposed") await recordAcceptance(tx, draft, publisher, reason);
  return published;
}

/** Locks the skill, and refuses a draft that would undo a newer version. Returns the last version's number. */
async function lockUpToDate(tx: Db, draft: StoredDraft, skillId: string): Promise<string> {
  await lockSkills(tx, [skillId]);
  const newer = await findOvertakingVersion(tx, draft);
  if (newer)
    throw new Refusal(
      "conflict",
      msg(
        "draft_overtaken",
        "The skill is now at version {version}. Update the draft first, so that publishing doesn't undo that.",
        { version: newer.number },
      ),
    );
  const last = await tx.version.findFirstOrThrow({
    where: { skillId },
    orderBy: { publishedAt: "desc" },
    select: { number: true },
  });
  return last.number;
}
