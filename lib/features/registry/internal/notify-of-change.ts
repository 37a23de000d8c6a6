import { notify } from "@/lib/features/notifications/shared/notify";
import type { Db } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/platform/kernel/actor";
import { type Message, msg, type Param, verbatim } from "@/lib/platform/messages/message";

import { ownersOf } from "../shared/owners";
import type { StoredSkill } from "../shared/versions";

interface Change {
  title: Message;
  reason?: string;
  /** The publisher of the affected version, who is notified too. */
  publisherId?: string | null;
  kind?: "skill_changed" | "canary_rolled_back";
  link?: string;
}

export function actorName(actor: Actor): Param {
  return "name" in actor ? actor.name : msg("unknown_actor", "Someone");
}

/** Notifies a skill's owner of a change to its release or status. Nobody is notified of their own change. */
export async function notifyOfChange(
  tx: Db,
  actor: Actor,
  skill: StoredSkill,
  { title, reason, publisherId, kind = "skill_changed", link = `/skills/${skill.id}` }: Change,
): Promise<void> {
  const concerned = [...(await ownersOf(tx, skill)), ...(publisherId ? [publisherId] : [])];
  const others = concerned.filter((id) => actor.kind !== "person" || id !== actor.id);
  await notify(tx, others, {
    kind,
    namespace: skill.namespace,
    title,
    body: reason ? verbatim(reason) : null,
    link,
  });
}

/** Also notifies the owners of private skills, which the person who made the change cannot see. */
export async function notifyDependents(
  tx: Db,
  dependents: Pick<StoredSkill, "id" | "namespace" | "ownerId" | "ownerGroup">[],
  change: "archived" | "yanked",
): Promise<void> {
  for (const skill of dependents)
    await notify(tx, await ownersOf(tx, skill), {
      namespace: skill.namespace,
      title: msg(
        "dependency_removed",
        "{change, select, archived {A skill that {skill} depends on was archived} other {A version that {skill} depends on was yanked}}",
        { change, skill: skill.id },
      ),
      link: `/skills/${skill.id}`,
    });
}
