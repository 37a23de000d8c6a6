import { isRunnable, type Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { takeLock, type Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { allOf, type Message, msg } from "@/lib/platform/messages/message";

import { unsafeFindVersion } from "../shared/find-version";
import { inputMappingOf, mappingErrors } from "../shared/input-mapping";
import { manifestOf } from "../shared/versions";

interface DeprecatedSkill {
  replacementInput: string | null;
  currentVersion: { manifest: string } | null;
}

/** Whether a deprecated skill's calls fit its replacement's `live` version, and not the `next`. */
export function breaksRedirect(skill: DeprecatedSkill, live: Manifest, next: Manifest): boolean {
  const old = manifestOf(skill.currentVersion!);
  const mapping = inputMappingOf(skill);
  const takesCalls = (manifest: Manifest) =>
    isRunnable(manifest) && mappingErrors(mapping, old.inputSchema, manifest.inputSchema).length === 0;
  return isRunnable(old) && takesCalls(live) && !takesCalls(next);
}

/** Names the deprecated skills whose calls would fail if `next` went live. Leaves out skills that this person cannot see. */
export async function describeBrokenRedirects(
  db: Db,
  person: Person,
  replacementId: string,
  next: Manifest,
): Promise<Message | null> {
  const deprecated = await db.skill.findMany({
    where: { replacementId, namespace: { in: [...person.rolesByNamespace.keys()] } },
    include: { currentVersion: { select: { manifest: true } } },
    orderBy: { id: "asc" },
  });
  const live = deprecated.length > 0 && (await unsafeFindVersion(db, replacementId));
  // A replacement that is itself deprecated passes the calls on.
  if (!live || live.skill.replacementId) return null;

  const broken = deprecated.filter((skill) => breaksRedirect(skill, manifestOf(live), next));
  if (broken.length === 0) return null;
  const skills = allOf(broken.map(({ id }) => id));
  return isRunnable(next)
    ? msg(
        "redirects_parameters_differ",
        "Calls redirected from {skills} would fail, because this version takes different parameters.",
        { skills },
      )
    : msg(
        "redirects_not_runnable",
        "Calls redirected from {skills} would fail, because this version has only instructions and can't be run.",
        { skills },
      );
}

/** Without this lock, two skills could be redirected to each other at once, or one archived as it becomes a replacement. */
export function lockReplacements(tx: Db): Promise<void> {
  return takeLock(tx, "replacements");
}
