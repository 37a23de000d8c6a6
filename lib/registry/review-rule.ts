import { Refusal } from "@/lib/base/errors";
import { permissionObstacle } from "@/lib/kernel/access";
import type { Person } from "@/lib/kernel/actor";

import type { StoredVersion } from "./versions";

/** Why this person may not review this version; null if they may. */
export function reviewObstacle(person: Person, { skill, publisherId }: StoredVersion): Refusal | null {
  const isBarredAuthor = publisherId === person.id && !skill.selfReview && !skill.scope.selfReview;
  return (
    permissionObstacle(person, "versions.review", skill.namespace) ??
    (isBarredAuthor
      ? new Refusal("forbidden", "You published this version, so someone else must review it.")
      : null)
  );
}
