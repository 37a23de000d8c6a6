import { notify } from "@/lib/features/notifications/shared/notify";
import type { Db } from "@/lib/platform/database/database";
import { SetupError } from "@/lib/platform/errors/errors";
import { toRefusal } from "@/lib/platform/errors/problem";
import { defineJob, type JobAudit } from "@/lib/platform/jobs/job";
import { ACTIVE_ADMINS } from "@/lib/platform/kernel/people";
import { type Message, msg, phrase, verbatim } from "@/lib/platform/messages/message";
import { readMessage, withoutWording, writeMessage } from "@/lib/platform/messages/stored";

import { catalogRevision, currentTree } from "../../internal/marketplace-tree";
import { readerFor } from "../internal/mirrored-collections";
import { pushTree } from "../internal/push-tree";
import type { StoredMirror } from "../shared/mirror-view";

const RETRY_MS = 60_000;
/** Someone may have changed the branch on the git host, or an upgrade the form of the files. */
const RECHECK_MS = 3_600_000;

/** Whether to contact the git host even if the skills are the same. */
function isOverdue({ requested, triedAt, error }: StoredMirror): boolean {
  return requested || !triedAt || Date.now() - triedAt.getTime() > (error ? RETRY_MS : RECHECK_MS);
}

type Outcome = { tree: string; commit: string; isNew: boolean } | { failure: Message };

export const pushMirrors = defineJob({
  name: "mirrors.push",
  summary: phrase("Push collections to marketplace mirrors when they change."),
  everySeconds: 5,
  // A slow git host delays no other.
  overlapAfterMs: 500,
  async due(db) {
    const due = [];
    for (const mirror of await db.mirror.findMany()) {
      if (isOverdue(mirror) || mirror.revision !== (await catalogRevision(db, await readerFor(db, mirror))))
        due.push({ id: mirror.id });
    }
    return due;
  },
  async prepare({ id }, { db, signal, withConnection }) {
    const mirror = await withConnection(() => startPush(db, id));
    if (!mirror) return null;
    const reader = await readerFor(db, mirror);
    const revision = await catalogRevision(db, reader);
    const tree = await withConnection(() => currentTree(db, reader, mirror.collections));
    if (!isOverdue(mirror) && (tree === mirror.tree || revision === mirror.revision))
      return { mirror, revision, outcome: null };
    const outcome = await pushTree(db, mirror, tree, signal).then(
      (pushed): Outcome => ({ ...pushed, tree }),
      (error: unknown) => (signal.aborted ? null : { failure: describeFailure(error) }),
    );
    // An interrupted push stays due, for another worker.
    return outcome && { mirror, revision, outcome };
  },
  async handle({ id }, { tx, prepared: { mirror, revision, outcome } }) {
    await tx.mirror.updateMany({ where: { id }, data: { revision } });
    if (!outcome) return {};
    return {
      audit: await ("failure" in outcome
        ? recordFailure(tx, mirror, outcome.failure)
        : recordPush(tx, mirror, outcome)),
    };
  },
});

/** A request is taken by forgetting the last attempt, so that it outlives this worker and one made meanwhile is kept. */
async function startPush(db: Db, id: string): Promise<StoredMirror | null> {
  await db.mirror.updateMany({ where: { id, requested: true }, data: { requested: false, triedAt: null } });
  return db.mirror.findUnique({ where: { id } });
}

async function recordPush(
  tx: Db,
  { id, url, branch, collections }: StoredMirror,
  { tree, commit, isNew }: Exclude<Outcome, { failure: Message }>,
): Promise<JobAudit[]> {
  const now = new Date();
  const data = { tree, commit, error: null, triedAt: now, pushedAt: isNew ? now : undefined };
  await tx.mirror.updateMany({ where: { id }, data });
  return isNew
    ? [{ action: "mirrors.push", target: id, after: { location: url, branch, commit, collections } }]
    : [];
}

/** Admins hear of each failure once, and not at every retry. */
async function recordFailure(
  tx: Db,
  { id, url, error }: StoredMirror,
  failure: Message,
): Promise<JobAudit[]> {
  const data = { error: writeMessage(failure), triedAt: new Date() };
  const { count } = await tx.mirror.updateMany({ where: { id }, data });
  const previous = readMessage(error);
  if (count === 0 || previous?.key === failure.key) return [];
  await notify(tx, await tx.user.findMany({ where: ACTIVE_ADMINS, select: { id: true } }), {
    namespace: null,
    title: msg("mirror_push_failed", "Failed to push skills to {location}", { location: url }),
    body: failure,
    link: "/settings/sources",
  });
  return [{ action: "mirrors.fail", target: id, after: { location: url, cause: withoutWording(failure) } }];
}

function describeFailure(error: unknown): Message {
  const reason = error instanceof SetupError ? verbatim(error.message) : toRefusal(error).reason;
  if (reason.key !== "repository_access_denied") return reason;
  return msg(
    "mirror_access_denied",
    "Access to the repository was denied. Check the URL, and that the token has write access.",
  );
}
