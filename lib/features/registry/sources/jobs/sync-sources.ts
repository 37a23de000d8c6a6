import { findSkills, sourceRoot } from "@/lib/engine/bundle/upload/find-skills";
import { notify } from "@/lib/features/notifications/shared/notify";
import { Prisma, type Db } from "@/lib/platform/database/database";
import { asRefusal, Refusal, SetupError } from "@/lib/platform/errors/errors";
import { toProblem } from "@/lib/platform/errors/problem";
import { defineJob, type JobItem, type PrepareContext } from "@/lib/platform/jobs/job";
import { can } from "@/lib/platform/kernel/access";
import type { Progress } from "@/lib/platform/kernel/operation";
import { loadPeople } from "@/lib/platform/kernel/people";
import { phrase } from "@/lib/platform/messages/message";
import { type TempFolder, withTempFolder } from "@/lib/platform/temp-folder";
import { plural } from "@/lib/platform/text/wording";

import type { UploadResult } from "../../publishing/publish-versions";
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
  published?: { results: UploadResult[]; upstream: Awaited<ReturnType<typeof trackUpstreamChanges>> };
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
    if (!failure || failure === failureOf(source)) return { audit };
    const { namespace, location } = source;
    await notify(tx, await ownersOf(tx, source), {
      namespace,
      title: `The sync of ${location} failed`,
      body: failure,
      link: `/settings/sources/${id}`,
    });
    audit.push({ action: "sources.fail", target: id, namespace, after: { location, cause: failure } });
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
      `Its owner, ${source.owner.name}, may no longer publish from it. An admin who saves its settings takes it over.`,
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
    signal,
    report: (latest) => (progress = latest),
    aroundGroup: (publish) =>
      withConnection(async () => {
        const { count } = await db.source.updateMany({ where: { id: sourceId }, data: progress });
        if (count === 0) throw new Refusal("not_found", "The source was removed.");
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
  const message = error instanceof SetupError ? error.message : toProblem(error).detail;
  return { changes: { error: message, fingerprint: null, syncedAt: new Date() } };
}

function failureOf({ error, refused }: Pick<StoredSource, "error" | "refused">): string | null {
  return (
    error ??
    (refused > 0 ? `${plural(refused, "skill")} could not be brought in step. Its page says why.` : null)
  );
}
