// What a worker reads from a run's workspace, and writes back.

import { type Failure, failure } from "@/lib/engine/sandbox/failure";
import { type WorkspaceChanges, workspaceLimitFailure } from "@/lib/engine/sandbox/workspace/collect-changes";
import type { WorkspaceEntry } from "@/lib/engine/sandbox/workspace/open-workspace";
import { storeBlobs } from "@/lib/features/registry/shared/blobs";
import type { Db } from "@/lib/platform/database/database";
import type { ContentStore } from "@/lib/platform/files/spool";
import { type Message, msg } from "@/lib/platform/messages/message";

import { loadContents } from "../../internal/run-files";
import type { StoredRun } from "../../shared/stored-run";
import { mayChange } from "./turns";
import {
  applyChange,
  listWorkspaceFiles,
  lockWorkspace,
  type NewWorkspaceFile,
  planChange,
  workspaceDigest,
} from "./workspace-files";

const CHANGED_MEANWHILE = msg(
  "workspace_changed_meanwhile",
  "The workspace changed while this run waited for approval. The run started from the approved content, and its changes were applied on top of the newer content.",
);

export const workspaceMismatch = () =>
  failure(
    "approval_mismatch",
    msg(
      "workspace_content_mismatch",
      "The workspace's content differs from the content that this run was requested with.",
    ),
  );

/** A snippet is its caller's code, so its skill must not trust what it leaves. */
const writerOf = ({ skillId, isSnippet }: StoredRun) => (isSnippet ? `${skillId} snippet` : skillId);

/** The rows that a run starts with. Null if they no longer have its digest. */
export async function listBoundFiles(db: Db, run: StoredRun): Promise<NewWorkspaceFile[] | null> {
  const files = await listWorkspaceFiles(db, run.workspaceId!, run.workspaceRevision!);
  return workspaceDigest(files) === run.workspaceDigest ? files : null;
}

/** Hashes the stored bytes again, and returns null if anything has changed since the run was bound. */
export async function loadWorkspace(
  db: Db,
  run: StoredRun,
  store: ContentStore,
): Promise<WorkspaceEntry[] | null> {
  const files = await listBoundFiles(db, run);
  if (!files) return null;
  const contents = await loadContents(db, files, store);
  if (!files.every(({ hash }) => contents.has(hash))) return null;
  return files.map(({ path, hash, writer }) => ({
    path,
    content: contents.get(hash)!,
    isForeign: writer !== writerOf(run),
  }));
}

/** Stores the changes of a locked run that has succeeded. If they don't fit, it stores none, and returns the failure. */
export async function saveChanges(
  tx: Db,
  run: StoredRun,
  { written, removed }: WorkspaceChanges,
): Promise<{ error?: Failure; notice?: Message }> {
  const workspace = await lockWorkspace(tx, run.workspaceId!);
  if (!mayChange(run, workspace) || workspace.isClosed) return {};
  const writer = writerOf(run);
  const added = written.map(({ path, content: { hash, size } }) => ({ path, hash, size, writer }));
  const change = await planChange(tx, workspace, added, removed);
  const error = workspaceLimitFailure([...change.kept, ...added]);
  if (error) return { error };
  await storeBlobs(tx, new Map(written.map(({ content }) => [content.hash, content])));
  await applyChange(tx, change);
  return workspace.digest === run.workspaceDigest ? {} : { notice: CHANGED_MEANWHILE };
}
