import { groupBy } from "@/lib/base/groups";
import { plural } from "@/lib/base/wording";
import type { Bundle } from "@/lib/bundle/read-bundle";
import type { SkillSource } from "@/lib/bundle/upload/find-skills";
import { database, type Transaction } from "@/lib/infra/database";
import { SKILLYARD } from "@/lib/kernel/actor";
import { recordAudit } from "@/lib/kernel/audit";
import { notify } from "@/lib/notifications/notify";
import { stewardsOf } from "@/lib/registry/stewards";

import type { StoredSource } from "./source-view";

function skillsOf(sourceId: string) {
  const currentVersion = { select: { description: true } };
  const select = {
    id: true,
    namespace: true,
    ownerId: true,
    sourcePath: true,
    goneUpstream: true,
    currentVersion,
  };
  return database().skill.findMany({ where: { sourceId }, select });
}

type Known = Awaited<ReturnType<typeof skillsOf>>[number];

/** Follows one sync, to tell which of the source's skills were renamed there and which deleted. It applies neither. */
export async function watchUpstream(source: StoredSource, found: SkillSource[]) {
  const known = await skillsOf(source.id);
  const paths = new Set(found.map((each) => each.path));
  const byId = new Map(known.map((skill) => [skill.id, skill]));
  const byPath = groupBy(known, (skill) => skill.sourcePath);
  const moved = groupBy(
    known.filter((skill) => !paths.has(skill.sourcePath!)),
    (skill) => skill.currentVersion?.description,
  );
  const present = new Set<string>();
  const renamed = new Map<string, string>();

  return {
    paths,
    /** Notes a skill that the source has. Answers its earlier id if it is new, and has another's folder or description. */
    meet(path: string, bundle: Bundle | null): string | undefined {
      const here = byPath.get(path) ?? [];
      // One that can't be read is still there.
      for (const id of bundle ? [`${source.namespace}/${bundle.slug}`] : here.map((skill) => skill.id))
        present.add(id);
      const id = `${source.namespace}/${bundle?.slug}`;
      if (!bundle || byId.has(id)) return undefined;
      const earlier =
        here.find((skill) => !skill.goneUpstream) ?? here[0] ?? moved.get(bundle.description)?.[0];
      if (earlier) renamed.set(earlier.id, id);
      return earlier?.id;
    },
    async flag(tx: Transaction): Promise<void> {
      const back = known
        .filter((skill) => skill.goneUpstream && present.has(skill.id))
        .map((skill) => skill.id);
      await tx.skill.updateMany({
        where: { id: { in: back } },
        data: { goneUpstream: false, renamedTo: null },
      });
      await flagGone(
        tx,
        source,
        known.filter((skill) => !skill.goneUpstream && !present.has(skill.id)),
        renamed,
      );
    },
  };
}

async function flagGone(
  tx: Transaction,
  source: StoredSource,
  gone: Known[],
  renamed: Map<string, string>,
): Promise<void> {
  for (const { id, namespace } of gone) {
    const renamedTo = renamed.get(id) ?? null;
    await tx.skill.updateMany({
      where: { id, sourceId: source.id },
      data: { goneUpstream: true, renamedTo },
    });
    await recordAudit(tx, SKILLYARD, "skills.flagGone", {
      target: id,
      skill: id,
      namespace,
      after: { source: source.id, renamedTo },
    });
  }
  // One notice an owner, however many went.
  for (const skills of groupBy(gone, (skill) => skill.ownerId).values()) {
    const { id } = skills[0]!;
    const change = renamed.has(id) ? `renamed to ${renamed.get(id)}` : "deleted";
    await notify(tx, await stewardsOf(tx, skills[0]!), {
      title:
        skills.length === 1
          ? `${id} was ${change} at its source`
          : `${plural(skills.length, "skill")} were deleted or renamed at their source`,
      body: "Nothing was taken away here. You can deprecate, archive or keep what has gone.",
      link: skills.length === 1 ? `/skills/${id}` : "/skills?status=gone_upstream",
    });
  }
}
