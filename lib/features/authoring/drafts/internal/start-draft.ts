import { type Db, type Prisma, takeLock } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import type { Person } from "@/lib/platform/kernel/actor";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { OPEN_STATUSES, whereVisibleDraft } from "../shared/draft-access";
import { changeFiles, type FileRow } from "./store-files";

type Start = Pick<
  Prisma.DraftUncheckedCreateInput,
  "namespace" | "name" | "skillId" | "baseVersionId" | "originVersionId"
>;

/** Serializes a person's new drafts, so that two at once can't pass the limit or repeat each other. */
export function lockDraftsOf(tx: Db, author: Person): Promise<void> {
  return takeLock(tx, `drafts of ${author.id}`);
}

export async function startDraft(
  tx: Db,
  author: Person,
  start: Start,
  files: FileRow[],
  coauthors: string[] = [],
): Promise<{ id: string; digest: string }> {
  await lockDraftsOf(tx, author);
  const open = await tx.draft.count({
    where: { ...whereVisibleDraft(author), authorId: author.id, status: { in: [...OPEN_STATUSES] } },
  });
  if (open >= LIMITS.openDrafts)
    throw new Refusal(
      "conflict",
      msg("too_many_drafts", "You have reached the limit of {max} open drafts. Delete one first.", {
        max: LIMITS.openDrafts,
      }),
    );
  const draft = await tx.draft.create({
    data: {
      ...start,
      id: newId("drf"),
      authorId: author.id,
      digest: "",
      editorEmails: [...new Set([author.email, ...coauthors])],
    },
  });
  const { digest } = await changeFiles(tx, draft, author, { put: files });
  return { id: draft.id, digest };
}
