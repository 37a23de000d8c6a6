// Every change to a draft's files goes through `changeFiles`, which holds the limits.

import { sumBy, union } from "es-toolkit";

import { contentDigest } from "@/lib/engine/bundle/content-digest";
import { hasConflict } from "@/lib/engine/bundle/editing/merge-text";
import { readForm } from "@/lib/engine/bundle/editing/skill-form";
import { filesObstacle } from "@/lib/engine/bundle/upload/files-obstacle";
import { isSkillFile } from "@/lib/engine/bundle/upload/listing";
import type { Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { notFound, Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import type { AuditFacts } from "@/lib/platform/kernel/audit";
import type { Context } from "@/lib/platform/kernel/operation";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { decodeText, readText, toStorableText, truncate } from "@/lib/platform/text/text";

import { recordProposalEdit } from "../../proposals/shared/draft-events";
import { draftEditObstacle, lockAndFindDraft, type StoredDraft } from "../shared/draft-access";

export interface FileRow {
  path: string;
  hash: string;
  size: number;
  executable: boolean;
  /** Left out for a version's file. */
  bytes?: Uint8Array | null;
  hasConflict?: boolean;
}

export async function lockEditableDraft(id: string, { tx, authorize, person }: Context & { tx: Db }) {
  const draft = await authorize(lockAndFindDraft(tx, id, person));
  const obstacle = draftEditObstacle(person, draft);
  if (obstacle) throw obstacle;
  return draft;
}

export function findFile(db: Db, draftId: string, path: string) {
  return db.draftFile.findUnique({ where: { draftId_path: { draftId, path } } });
}

export async function requireFile(db: Db, draft: StoredDraft, path: string) {
  const file = await findFile(db, draft.id, path);
  if (!file) throw new Refusal("not_found", notFound(path));
  return file;
}

/** Nobody replaces or removes content that they haven't seen. */
export function staleFileObstacle({ path, hash }: FileRow, seenHash: string | undefined): Refusal | null {
  if (hash === seenHash) return null;
  return new Refusal(
    "conflict",
    seenHash
      ? msg("draft_file_changed", "Someone has just changed {path}. Check the file, then try again.", {
          path,
        })
      : msg("draft_file_exists", "The draft already has a file named {path}.", { path }),
  );
}

/** Null for a file that is binary, or too large to edit. */
export function editableText(bytes: Uint8Array): string | null {
  return bytes.length <= LIMITS.manifestBytes ? readText(bytes) : null;
}

export function toFileRow(path: string, bytes: Uint8Array, executable = false): FileRow {
  const isConflicted = hasConflict(editableText(bytes) ?? "");
  return { path, bytes, hash: sha256(bytes), size: bytes.length, executable, hasConflict: isConflicted };
}

/** Editors work with Unix line ends. The file keeps the line ends and the byte-order mark that it had. */
export function encodeLike(original: Uint8Array | null, text: string): Uint8Array {
  if (!original) return Buffer.from(text);
  if (readText(original) === text) return original;
  const hasMark = Buffer.from(original.subarray(0, 3)).toString() === "\uFEFF";
  const ended = decodeText(original)?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
  return Buffer.from(hasMark ? `\uFEFF${ended}` : ended);
}

/** Returns the draft's new digest, and an audit row for a person's first change: one for each autosave would flood the log. */
export async function changeFiles(
  tx: Db,
  draft: { id: string; editorEmails: string[]; skillId?: string | null },
  editor: Person,
  { put = [], remove = [] }: { put?: FileRow[]; remove?: string[] },
): Promise<{ digest: string; audit: Partial<AuditFacts> | null }> {
  const draftId = draft.id;
  await tx.draftFile.deleteMany({
    where: { draftId, path: { in: [...remove, ...put.map(({ path }) => path)] } },
  });
  const kept = await tx.draftFile.findMany({ where: { draftId }, omit: { bytes: true } });
  const files = [...kept, ...put];
  const obstacle = filesObstacle(files);
  if (obstacle) throw obstacle;
  const own = await tx.draftFile.aggregate({
    where: { draftId, bytes: { not: null } },
    _sum: { size: true },
  });
  if ((own._sum.size ?? 0) + sumBy(put, ({ bytes }) => bytes?.length ?? 0) > LIMITS.draftBytes)
    throw draftTooLarge();
  await tx.draftFile.createMany({
    data: put.map(({ path, hash, size, executable, bytes, hasConflict }) => ({
      draftId,
      path,
      hash,
      size,
      executable,
      hasConflict,
      bytes: bytes ? new Uint8Array(bytes) : null,
    })),
  });

  const digest = contentDigest(files);
  const name = draft.skillId ? null : statedName(put);
  // Whoever created a service account's token could have written what it sends.
  const emails = [editor.email, ...(editor.tokenMaker ? [editor.tokenMaker.email] : [])];
  const { status } = await tx.draft.update({
    where: { id: draftId },
    data: {
      digest,
      ...(name && { name }),
      updatedAt: new Date(),
      editorEmails: union(draft.editorEmails, emails),
    },
  });
  if (status === "proposed") await recordProposalEdit(tx, draftId, editor);
  return { digest, audit: draft.editorEmails.includes(editor.email) ? null : {} };
}

function statedName(files: FileRow[]): string | undefined {
  const texts = files.flatMap(({ path, bytes }) =>
    bytes && isSkillFile(path) ? [[path, readText(bytes) ?? ""] as const] : [],
  );
  const name = readForm(Object.fromEntries(texts))?.name;
  return name && toStorableText(truncate(name, 200));
}

export function draftTooLarge(): Refusal {
  return new Refusal(
    "too_large",
    msg(
      "draft_too_large",
      "A draft can add or change at most {limit} of files. Publish a larger change as an upload.",
      {
        limit: formatBytes(LIMITS.draftBytes),
      },
    ),
  );
}
