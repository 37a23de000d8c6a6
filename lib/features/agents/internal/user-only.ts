// A skill whose author disabled model invocation is used only when a person asks for it.

import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

export const USER_REQUESTED = "Set only if the user asked for this very skill by name";

export function userOnlyRefusal(skill: string): Refusal {
  return new Refusal(
    "unavailable",
    msg(
      "skill_user_only",
      "A person must ask for {skill}: its author disabled model invocation. If the user asked for this skill by name, call again with userRequested set to true. Otherwise ask the user first.",
      { skill },
    ),
  );
}

/** Why a model may not choose this skill by itself: it is for people only, or its calls are redirected to one that is. */
export async function userOnlyObstacle(person: Person, skill: string): Promise<Refusal | null> {
  const { entries } = await currentCatalog();
  let entry = entries.get(skill);
  while (entry?.replacementId && !entry.listing.userOnly) entry = entries.get(entry.replacementId);
  return entry?.listing.userOnly && person.rolesByNamespace.has(entry.namespace)
    ? userOnlyRefusal(entry.id)
    : null;
}
