import { isOwner } from "@/lib/features/registry/shared/owners";
import type { StoredSkill } from "@/lib/features/registry/shared/versions";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";

export interface Proposed {
  namespace: string;
  authorId: string;
  /** Null for a new skill. */
  skill: Pick<StoredSkill, "namespace" | "ownerId" | "ownerGroup"> | null;
}

/**
 * Those of `people` who are asked to decide: the skill's owners or, if none of them can, all of the namespace's
 * publishers. Any publisher may decide, since they could publish the same change themselves.
 */
export function decidersAmong(people: Person[], { namespace, authorId, skill }: Proposed): Person[] {
  const publishers = people.filter((each) => each.id !== authorId && can(each, "skills.publish", namespace));
  const owners = skill ? publishers.filter((each) => isOwner(each, skill)) : [];
  return owners.length > 0 ? owners : publishers;
}
