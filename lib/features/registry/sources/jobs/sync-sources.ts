import { isEqual } from "es-toolkit";

import { findSkills, sourceRoot } from "@/lib/engine/bundle/upload/find-skills";
import { notify } from "@/lib/features/notifications/shared/notify";
import { Prisma, type Db } from "@/lib/platform/database/database";
import { asRefusal, Refusal, SetupError } from "@/lib/platform/errors/errors";
import { toRefusal } from "@/lib/platform/errors/problem";
import { defineJob, type JobItem, type PrepareContext } from "@/lib/platform/jobs/job";
import { can } from "@/lib/platform/kernel/access";
import type { Progress } from "@/lib/platform/kernel/operation";
import { loadPeople } from "@/lib/platform/kernel/people";
import { type Message, msg, phrase, verbatim } from "@/lib/platform/messages/message";
import { readMessage, withoutWording, writeMessage } from "@/lib/platform/messages/stored";
import { type TempFolder, withTempFolder } from "@/lib/platform/temp-folder";

import type { StoredUploadResult } from "../../publishing/publish-versions";
import { publishAll } from "../../publishing/shared/publish-all";
import { ownersOf } from "../../shared/owners";
import { readUpstream } from "../internal/read-upstream";
import { refuseRevertedVersions, trackUpstreamChanges } from "../internal/upstream-changes";
import { withdrawReviews } from "../internal/withdraw-reviews";
import { type StoredSource, unsafeFindSource } from "../shared/source-view";

/** A source that is marked as syncing is due too: if its worker has died, the job's lock expires and another takes over. */
const IS_DUE = Prisma.sql`(requested OR is_syncing OR started_at + every_minutes * interval '1 minute' <= now())`;

interface SyncOutcome {
  changes: Partial<Pick<StoredSource, "error" | "fingerprint" | "commit" | "requested" | "syncedAt">>;
  /** Of the skills that the source has now. Missing if its files were not read. */
  digests?: Set<string>;
  published?: { results: StoredUploadResult[]; upstream: Awaited<ReturnType<typeof trackUpstreamChanges>> };
}

export const syncSources = defineJob({
  name: "sources.sync",
  summary: phrase("Sync git repositories and server folders, on their schedule or on request."),
  // Quick syncs take turns, and a slow one delays no other.
  overlapAfterMs: 500,
  due: (db) => db.$queryRaw<JobItem[]>`
    SELECT id FROM sources WHERE ${IS_DUE} ORDER BY requested DESC, started_at NULLS FIRST`,
  async prepare({ id }, context) {
    const source = await context.withConnection(() => startSync(context.db, id));
    if (!source) return null;
    const outcome = await withTempFolder((temp) => sync(source, temp, context)).catch(
      // An interrupted sync is handed back, for another worker.
      (error: unknown): SyncOutcome =>
        context.signal.aborted ? { changes: { requested: true } } : toFailure(error),
    );
    return { source, ...outcome };
  },
  async handle({ id }, { tx, prepared: { source, changes, digests, published } }) {
    const audit = digests ? await withdrawReviews(tx, source, digests) : [];
    const results = published && (await refuseRevertedVersions(tx, id, published.results));
    const refused = results?.filter((result) => "error" in result).length;
    const [synced] = await tx.source.updateManyAndReturn({
      where: { id },
      data: { ...changes, isSyncing: false, results: results && JSON.stringify(results), refused },
    });
    if (!synced) return { audit };
    if (published) audit.push(...(await published.upstream.flagChanges(tx)));

    // Notify of each failure once, and not at every scheduled sync.
    const failure = failureOf(synced);
    const previous = failureOf(source);
    if (!failure || (previous && isEqual(withoutWording(failure), withoutWording(previous))))
      return { audit };
    const { namespace, location } = source;
    await notify(tx, await ownersOf(tx, source), {
      namespace,
      title: msg("source_sync_failed", "Failed to sync {location}", { location }),
      body: failure,
      link: `/settings/sources/${id}`,
    });
    audit.push({
      action: "sources.fail",
      target: id,
      namespace,
      after: { location, cause: withoutWording(failure) },
    });
    return { audit };
  },
});

/** Null if the source is no longer due. A requested sync forgets the fingerprint, so that it reads the files again. */
async function startSync(db: Db, id: string): Promise<StoredSource | null> {
  const count = await db.$executeRaw`
    UPDATE sources SET is_syncing = true, requested = false, started_at = now(), done = 0, total = 0,
      fingerprint = CASE WHEN NOT requested THEN fingerprint END
    WHERE id = ${id} AND ${IS_DUE}`;
  return count > 0 ? unsafeFindSource(db, id) : null;
}

async function sync(
  source: StoredSource,
  temp: TempFolder,
  { db, signal, withConnection }: PrepareContext,
): Promise<SyncOutcome> {
  const [owner] = await loadPeople(db, { id: source.ownerId });
  const { id: sourceId, namespace } = source;
  if (
    !owner ||
    !can(owner, "skills.publish", namespace) ||
    (source.kind === "folder" && !can(owner, "settings.manage", null))
  ) {
    throw new Refusal(
      "forbidden",
      msg(
        "source_owner_cannot_publish",
        "The source's owner, {owner}, can no longer publish from it. An admin can take ownership by saving its settings.",
        { owner: source.owner.name },
      ),
    );
  }
  const { name, fingerprint, fetch } = await readUpstream(source, temp, signal);
  if (fingerprint === source.fingerprint) return { changes: { syncedAt: new Date() } };

  const { files, commit, authorshipOf } = await fetch();
  const digests = new Set<string>();
  const found = await findSkills(files, name).catch(asRefusal);
  // The source's only skill may have been reverted, so its review is still withdrawn.
  if (found instanceof Refusal) return { ...toFailure(found), digests };

  const upstream = await withConnection(() => trackUpstreamChanges(source, found));
  let progress: Progress = { done: 0, total: 0 };
  const results = await publishAll(found, {
    actor: owner,
    namespace,
    name,
    sourceId,
    signal,
    report: (latest) => (progress = latest),
    aroundGroup: (publish) =>
      withConnection(async () => {
        const { count } = await db.source.updateMany({ where: { id: sourceId }, data: progress });
        if (count === 0) throw new Refusal("not_found", msg("source_removed", "The source was removed."));
        return publish();
      }),
    optionsFor(skill, bundle) {
      if (bundle) digests.add(bundle.digest);
      const formerId = upstream.noteSkill(skill.path, bundle);
      return {
        ...authorshipOf?.(sourceRoot(skill)),
        sync: { sourceId, path: skill.path, paths: upstream.paths, formerId },
      };
    },
  });
  const changes = { ...progress, error: null, fingerprint, commit, syncedAt: new Date() };
  return { changes, digests, published: { results, upstream } };
}

function toFailure(error: unknown): SyncOutcome {
  const message = error instanceof SetupError ? verbatim(error.message) : toRefusal(error).reason;
  return { changes: { error: writeMessage(message), fingerprint: null, syncedAt: new Date() } };
}

function failureOf({ error, refused }: Pick<StoredSource, "error" | "refused">): Message | null {
  return (
    readMessage(error) ??
    (refused > 0
      ? msg(
          "source_skills_failed",
          "{count, plural, one {# skill} other {# skills}} failed to sync. See the source's page for details.",
          { count: refused },
        )
      : null)
  );
}
