import { z } from "zod";

import { stepSkillReference } from "@/lib/engine/bundle/manifest/chain";
import type { Bundle } from "@/lib/engine/bundle/read-bundle";
import { findSkills, sourceLabel } from "@/lib/engine/bundle/upload/find-skills";
import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import { withNeighbours } from "@/lib/features/routing/shared/neighbours";
import { database } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { toRefusal } from "@/lib/platform/errors/problem";
import { groupBy } from "@/lib/platform/group-by";
import type { Actor } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { flag, namespaceName } from "@/lib/platform/kernel/inputs";
import type { Progress } from "@/lib/platform/kernel/operation";
import { listOf, type Message, msg, sentences } from "@/lib/platform/messages/message";

import { importPlugins, type PublishedSource } from "../../collections/shared/import-plugins";
import type { Publication } from "../internal/publication";
import { type CheckedBundle, readAndCheck, readAndCheckEach } from "../internal/read-and-check";
import { duplicateObstacle } from "../internal/same-skill-rule";
import {
  type PublishCandidate,
  publishVersions,
  type StoredUploadResult,
  uploadResult,
} from "../publish-versions";
import { IdResolver } from "./id-resolver";

/** The most that one transaction stores. With a transaction per skill, most of the time would go on round trips. */
const GROUP_LIMITS = { skills: 50, bytes: 4_000_000 };

export const uploadOptions = {
  namespace: namespaceName.default("default"),
  hold: flag.default(false),
  replace: flag.default(false),
};

export const uploadResults = z.object({ items: z.array(uploadResult) });

interface Upload {
  actor: Actor;
  namespace: string;
  /** The name of the uploaded file, folder or repository. */
  name: string;
  /** Set if the upload is a source's sync. */
  sourceId?: string;
  /** Called in the order of `sources`, with null for one that can't be read. */
  optionsFor?: (source: SkillSource, bundle: Bundle | null) => Omit<Publication, "bundle">;
  report?: (progress: Progress) => void;
  signal?: AbortSignal;
  /** Wraps the storing of each group, for a caller that limits its use of the database. */
  aroundGroup?: <Result>(publish: () => Promise<Result>) => Promise<Result>;
}

/** Publishes the skills among an upload's or a repository's files, and names each one's neighbours. */
export async function publishFiles(
  files: SourceFile[],
  upload: Upload,
): Promise<z.input<typeof uploadResults>> {
  const results = await publishAll(await findSkills(files, upload.name), upload);
  return { items: await withNeighbours(results, upload.actor) };
}

/** `folder` is the skill's folder, which contains its version folders. */
type UploadedSkill = PublishCandidate & { folder: string; index: number };

/** Publishes an upload's skills in groups, with chains last, and then its plugins as collections. The next group is read while the previous one is stored. */
export async function publishAll(sources: SkillSource[], upload: Upload): Promise<StoredUploadResult[]> {
  const results: StoredUploadResult[] = [];
  const published: PublishedSource[] = [];
  let done = 0;
  // The first skill published under a slug keeps that slug.
  const holders = new Map<string, { folder: string; name: string }>();

  async function store(group: UploadedSkill[]): Promise<void> {
    const candidates = group.map((item): PublishCandidate => {
      const holder = "bundle" in item ? holders.get(item.bundle.slug) : undefined;
      const refusal = holder && duplicateObstacle(item.folder, holder);
      return refusal ? { path: item.path, refusal } : item;
    });
    const publish = () => publishGroup(candidates, upload);
    for (const [index, result] of (await (upload.aroundGroup?.(publish) ?? publish())).entries()) {
      const item = group[index]!;
      if ("skill" in result && "bundle" in item)
        holders.set(item.bundle.slug, { folder: item.folder, name: result.name });
      results[item.index] = withNotes(result, sources[item.index]!.notes);
      published[item.index] = {
        source: sources[item.index]!,
        slug: "bundle" in item ? item.bundle.slug : null,
        isRefused: "error" in result,
      };
    }
    upload.report?.({ done: (done += group.length), total: sources.length });
  }

  upload.report?.({ done: 0, total: sources.length });
  let storing = Promise.resolve();
  for await (const group of readInGroups(sources, upload)) {
    await storing;
    storing = store(group);
    // A failure is thrown by the next `await storing`, and must not count as unhandled until then.
    storing.catch(() => {});
  }
  await storing;
  upload.signal?.throwIfAborted();

  const collect = () => importPlugins(published, upload);
  const notes = groupBy(await (upload.aroundGroup?.(collect) ?? collect()), ({ source }) => source);
  return mergeVersionResults(
    results.map((result, index) =>
      withNotes(
        result,
        notes.get(sources[index]!)?.map(({ note }) => note),
      ),
    ),
  );
}

async function* readInGroups(sources: SkillSource[], upload: Upload): AsyncIterable<UploadedSkill[]> {
  let group: UploadedSkill[] = [];
  let bytes = 0;
  for await (const item of readStepsFirst(sources, upload)) {
    const bundle = "bundle" in item ? item.bundle : null;
    // Planning reads the skill's earlier versions and its steps from the database, so those must be stored first.
    const awaited = bundle ? [bundle.slug, ...stepSlugsOf(bundle, upload.namespace)] : [];
    const mustWait = group.some((other) => "bundle" in other && awaited.includes(other.bundle.slug));
    if (mustWait || group.length >= GROUP_LIMITS.skills || bytes >= GROUP_LIMITS.bytes) {
      yield group;
      [group, bytes] = [[], 0];
    }
    group.push(item);
    bytes += bundle?.files.reduce((sum, file) => sum + file.bytes.length, 0) ?? 0;
  }
  if (!upload.signal?.aborted) yield group;
}

async function* readStepsFirst(
  sources: SkillSource[],
  { actor, name, namespace, optionsFor, signal }: Upload,
): AsyncIterable<UploadedSkill> {
  const ids = new IdResolver(database(), actor, namespace, sources);
  const withId = async (read: CheckedBundle | Refusal) =>
    read instanceof Refusal ? { refusal: read } : { bundle: await ids.resolve(read) };

  const chains: { slug: string; steps: string[]; readAgain: () => Promise<UploadedSkill> }[] = [];
  for await (const [index, checked] of readAndCheckEach(sources)) {
    if (signal?.aborted) return;
    const [source, read] = [sources[index]!, await withId(checked)];
    const bundle = read.bundle ?? null;
    const options = {
      ...optionsFor?.(source, bundle),
      path: sourceLabel(source, name),
      folder: source.path,
      index,
    };
    // Later version folders of a chain are deferred too, even if they are not chains, to keep them in order.
    if (!bundle || !(bundle.manifest.chain || chains.some(({ slug }) => slug === bundle.slug)))
      yield { ...options, ...read };
    else
      chains.push({
        slug: bundle.slug,
        steps: stepSlugsOf(bundle, namespace),
        readAgain: async () => ({ ...options, ...(await withId(await readAndCheck(source))) }),
      });
  }
  while (chains.length > 0 && !signal?.aborted) {
    const left = new Set(chains.map(({ slug }) => slug));
    const isFirstFolder = (at: number) => chains.findIndex(({ slug }) => slug === chains[at]!.slug) === at;
    const ready = chains.findIndex(
      ({ steps }, at) => !steps.some((slug) => left.has(slug)) && isFirstFolder(at),
    );
    // In a cycle no chain is ready. Publishing the first one then reports the cycle.
    yield await chains.splice(Math.max(ready, 0), 1)[0]!.readAgain();
  }
}

function stepSlugsOf({ manifest }: Bundle, namespace: string): string[] {
  return (manifest.chain?.steps ?? []).flatMap((step) => {
    const [within, slug = ""] = stepSkillReference(step, namespace).split(/[/@]/);
    return within === namespace ? [slug] : [];
  });
}

/** If a group fails, its skills are retried one by one, so that only the faulty skill fails. */
async function publishGroup(candidates: PublishCandidate[], upload: Upload): Promise<StoredUploadResult[]> {
  try {
    return await execute(publishVersions, upload.actor, { namespace: upload.namespace, candidates });
  } catch (error) {
    if (candidates.length === 1) return [{ path: candidates[0]!.path, error: toRefusal(error).reason }];
    const results: StoredUploadResult[] = [];
    for (const candidate of candidates) results.push(...(await publishGroup([candidate], upload)));
    return results;
  }
}

/** Merges the results of a skill's version folders into the newest one's, with a note that lists the others. */
function mergeVersionResults(results: StoredUploadResult[]): StoredUploadResult[] {
  const merged: StoredUploadResult[] = [];
  let stored: string[] = [];
  for (const [index, result] of results.entries()) {
    const next = results[index + 1];
    if ("skill" in result && next && "skill" in next && next.skill === result.skill) {
      if (result.status !== "unchanged") stored.push(result.version);
      continue;
    }
    merged.push(
      withNotes(
        result,
        stored.length > 0
          ? [msg("publish_also_stored", "Also stored: {versions}.", { versions: listOf(stored) })]
          : [],
      ),
    );
    stored = [];
  }
  return merged;
}

function withNotes(result: StoredUploadResult, notes: Message[] = []): StoredUploadResult {
  const [first, ...rest] = result.note ? [result.note, ...notes] : notes;
  return first ? { ...result, note: sentences(first, ...rest) } : result;
}
