// Tells a skill's owners that an agent still uses a version that was recalled, or rejected in review.

import { notify } from "@/lib/features/notifications/shared/notify";
import { ownersOf } from "@/lib/features/registry/shared/owners";
import { recallOf } from "@/lib/features/registry/shared/recall";
import { loadObstacle, newestFirst } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";
import type { Person } from "@/lib/platform/kernel/actor";
import { clientLabel } from "@/lib/platform/kernel/clients";
import { msg, sentences } from "@/lib/platform/messages/message";

const DAY_MS = 86_400_000;

interface Use {
  skillId: string | null;
  versionId?: string;
  client: string;
  at?: Date;
  /** A hook stopped the load. */
  wasBlocked?: boolean;
}

type Candidate = Awaited<ReturnType<typeof loadCandidates>>[number];

/** Alerts at most once a day for each version. Older uses are history, which an agent may report late. */
export async function alertOwners(tx: Db, person: Person, uses: Use[]): Promise<void> {
  const dayAgo = new Date(Date.now() - DAY_MS);
  const recent = uses.filter(({ skillId, at }) => skillId && (!at || at > dayAgo));
  if (recent.length === 0) return;
  const held = await tx.install.findMany({
    where: { userId: person.id, skillId: { in: recent.map(({ skillId }) => skillId!) } },
  });
  const heldIds = new Set(held.flatMap(({ versionId }) => versionId ?? []));
  const candidates = groupBy(await loadCandidates(tx, recent, heldIds), ({ skill }) => skill.id);
  const found = new Map(
    recent.flatMap((use) => {
      const possible = possibleVersions(use, candidates.get(use.skillId!) ?? [], heldIds);
      const [version] = possible.every(isBarred) ? newestFirst(possible) : [];
      return version ? [[version.id, { version, use }] as const] : [];
    }),
  );
  // Sorted, so that two reports at once can't deadlock.
  for (const id of [...found.keys()].toSorted()) {
    const { count } = await tx.version.updateMany({
      where: { id, OR: [{ useAlertedAt: null }, { useAlertedAt: { lt: dayAgo } }] },
      data: { useAlertedAt: new Date() },
    });
    if (count > 0) await alert(tx, person, found.get(id)!);
  }
}

function loadCandidates(tx: Db, uses: Use[], heldIds: Set<string>) {
  return tx.version.findMany({
    where: {
      skillId: { in: uses.map(({ skillId }) => skillId!) },
      OR: [
        { id: { in: [...heldIds, ...uses.flatMap(({ versionId }) => versionId ?? [])] } },
        { skill: { archivedAt: { not: null } } },
        { skill: { isLive: false }, state: { in: ["ready", "yanked", "rejected"] } },
      ],
    },
    select: { id: true, number: true, state: true, skill: true },
  });
}

/** Most reports name no version. It is then one that the person holds or, if the skill is out of use, any. */
function possibleVersions({ versionId }: Use, versions: Candidate[], heldIds: Set<string>): Candidate[] {
  if (versionId) return versions.filter(({ id }) => id === versionId);
  const held = versions.filter(({ id }) => heldIds.has(id));
  return held.length > 0 ? held : versions.filter(({ skill }) => skill.archivedAt || !skill.isLive);
}

const isBarred = (version: Candidate) => version.state === "rejected" || recallOf(version) !== null;

async function alert(tx: Db, person: Person, { version, use }: { version: Candidate; use: Use }) {
  const { skill } = version;
  const who = { name: person.name, client: clientLabel(use.client) };
  await notify(tx, await ownersOf(tx, skill), {
    kind: "recalled_skill_used",
    namespace: skill.namespace,
    title: msg(
      "recalled_skill_used",
      "{state, select, rejected {A rejected version of {skill} is in use} other {A recalled version of {skill} is still in use}}",
      { state: version.state, skill: skill.id },
    ),
    body: sentences(
      use.wasBlocked
        ? msg("recalled_load_blocked", "{name} tried to load the skill in {client}, and was blocked.", who)
        : msg("recalled_load", "{name} loaded the skill in {client}.", who),
      loadObstacle(version)!.reason,
    ),
    link: `/skills/${skill.id}`,
  });
}
