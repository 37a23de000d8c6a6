import { maxBy, sum } from "es-toolkit";

import { compareVersions, isPrerelease } from "@/lib/engine/bundle/naming/version-number";
import type { Bundle } from "@/lib/engine/bundle/read-bundle";
import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import { countShared, termsIn } from "@/lib/engine/matching/tokens";
import { notify } from "@/lib/features/notifications/shared/notify";
import { database, type Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";
import type { JobAudit } from "@/lib/platform/jobs/job";
import { msg } from "@/lib/platform/messages/message";

import type { StoredUploadResult } from "../../publishing/publish-versions";
import { ownersOf } from "../../shared/owners";
import type { StoredSource } from "../shared/source-view";

/** The share of words that two skills' descriptions or instructions must have in common to count as a rename. */
const MIN_SIMILARITY = 0.6;
/** Very short texts can share most of their words by chance. */
const MIN_TERMS = 3;

function skillsOf(sourceId: string) {
  const select = {
    id: true,
    namespace: true,
    ownerId: true,
    ownerGroup: true,
    sourcePath: true,
    goneUpstream: true,
  };
  return database().skill.findMany({ where: { sourceId }, select });
}

type KnownSkill = Awaited<ReturnType<typeof skillsOf>>[number];

/** Works out, during one sync, which skills were renamed or deleted at the source. They are only flagged here. */
export async function trackUpstreamChanges(source: StoredSource, found: SkillSource[]) {
  const known = await skillsOf(source.id);
  const paths = new Set(found.map((each) => each.path));
  const byId = new Map(known.map((skill) => [skill.id, skill]));
  const byPath = groupBy(known, (skill) => skill.sourcePath);
  const findMostSimilar = await renameFinderFor(known.filter((skill) => !paths.has(skill.sourcePath!)));
  const present = new Set<string>();
  const renamed = new Map<string, string>();

  return {
    paths,
    /** Records that the source has this skill. If it is new, but has a known skill's folder or wording, returns that id. */
    noteSkill(path: string, bundle: Bundle | null): string | undefined {
      const here = byPath.get(path) ?? [];
      // A skill that can't be read has not been deleted.
      for (const id of bundle ? [`${source.namespace}/${bundle.slug}`] : here.map((skill) => skill.id))
        present.add(id);
      const id = `${source.namespace}/${bundle?.slug}`;
      if (!bundle || byId.has(id)) return undefined;
      const earlier = here.find((skill) => !skill.goneUpstream) ?? here[0] ?? findMostSimilar(bundle);
      if (earlier) renamed.set(earlier.id, id);
      return earlier?.id;
    },
    /** Marks the skills that are gone from the source, and unmarks those that are back. */
    async flagChanges(tx: Db): Promise<JobAudit[]> {
      const back = known
        .filter((skill) => skill.goneUpstream && present.has(skill.id))
        .map((skill) => skill.id);
      await tx.skill.updateMany({
        where: { id: { in: back } },
        data: { goneUpstream: false, renamedTo: null },
      });
      const gone = known.filter((skill) => !skill.goneUpstream && !present.has(skill.id));
      return flagGone(tx, source, gone, renamed);
    },
  };
}

/** Returns a function that finds which of these skills, whose folders are gone, a bundle was most likely renamed from. */
async function renameFinderFor(
  skills: KnownSkill[],
): Promise<(bundle: Bundle) => { id: string } | undefined> {
  const versions = await database().version.findMany({
    where: { currentOf: { id: { in: skills.map(({ id }) => id) } } },
    select: { skillId: true, description: true, instructions: true },
  });
  const partsOf = (skill: { description: string; instructions: string }) =>
    [skill.description, skill.instructions.slice(0, 2000)].map(termsIn);
  const candidates = versions.map((version) => ({ id: version.skillId, parts: partsOf(version) }));
  const similarity = (ours: Set<string>, theirs: Set<string>) =>
    countShared(ours, theirs) / Math.max(ours.size, theirs.size, MIN_TERMS);
  return (bundle) => {
    const parts = partsOf(bundle);
    const scored = candidates.map(({ id, parts: theirs }) => ({
      id,
      scores: parts.map((ours, part) => similarity(ours, theirs[part]!)),
    }));
    const similar = scored.filter(({ scores }) => Math.max(...scores) >= MIN_SIMILARITY);
    return maxBy(similar, ({ scores }) => sum(scores));
  };
}

async function flagGone(
  tx: Db,
  source: StoredSource,
  gone: KnownSkill[],
  renamed: Map<string, string>,
): Promise<JobAudit[]> {
  const audit: JobAudit[] = [];
  for (const { id, namespace } of gone) {
    const renamedTo = renamed.get(id) ?? null;
    await tx.skill.updateMany({
      where: { id, sourceId: source.id },
      data: { goneUpstream: true, renamedTo },
    });
    audit.push({
      action: "skills.flagGone",
      target: id,
      skill: id,
      namespace,
      after: { source: source.id, renamedTo },
    });
  }
  // One notification for each owner, however many skills are gone.
  for (const skills of groupBy(gone, (skill) => `${skill.ownerId} ${skill.ownerGroup}`).values()) {
    const { id } = skills[0]!;
    const renamedTo = renamed.get(id);
    const titleForOne = renamedTo
      ? msg("source_skill_renamed", "{skill} was renamed to {renamedTo} in its source", {
          skill: id,
          renamedTo,
        })
      : msg("source_skill_deleted", "{skill} was deleted from its source", { skill: id });
    await notify(tx, await ownersOf(tx, skills[0]!), {
      namespace: source.namespace,
      title:
        skills.length === 1
          ? titleForOne
          : msg("source_skills_gone", "{count, number} skills were deleted or renamed in their source", {
              count: skills.length,
            }),
      body: msg(
        "source_skills_gone_advice",
        "Nothing was removed from Skillyard. You can deprecate, archive or keep each affected skill.",
      ),
      link: skills.length === 1 ? `/skills/${id}` : "/skills?status=gone_upstream",
    });
  }
  return audit;
}

/** A revert at the source can lower its version number. The newer version stays live here, so the sync reports an error. */
export async function refuseRevertedVersions(
  tx: Db,
  sourceId: string,
  results: StoredUploadResult[],
): Promise<StoredUploadResult[]> {
  const versions = await tx.version.findMany({
    where: { currentOf: { sourceId, isLive: true, archivedAt: null } },
    select: { skillId: true, number: true },
  });
  const liveOf = new Map(versions.map(({ skillId, number }) => [skillId, number]));
  const waiting = await tx.version.findMany({
    where: { state: "in_review", skill: { sourceId } },
    select: { skillId: true },
  });
  const inReview = new Set(waiting.map(({ skillId }) => skillId));
  return results.map((result) => {
    const live = "skill" in result && liveOf.get(result.skill);
    if (!live || compareVersions(live, result.version) <= 0) return result;
    // Once approved, a stable version takes over from a prerelease.
    if (isPrerelease(live) && !isPrerelease(result.version) && inReview.has(result.skill)) return result;
    return {
      path: result.skill,
      error: msg(
        "source_version_reverted",
        "The source has gone back to {version}, but {live} is still live. Release {version}, or increase the version number in the source.",
        { version: result.version, live },
      ),
    };
  });
}
