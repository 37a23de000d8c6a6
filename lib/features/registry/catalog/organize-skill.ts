import { difference, union } from "es-toolkit";
import { z } from "zod";

import { groupName } from "@/lib/features/identity/shared/groups";
import { invalidInput } from "@/lib/platform/errors/errors";
import { email, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { setCurrentVersions } from "../internal/current-version";
import { lockAndFindVersion } from "../shared/find-version";
import { checkOwnerGroup, findPublisher } from "../shared/owners";
import { skillId } from "../shared/skill-id";
import { ownerObstacle } from "./restrict-runners";

const tags = z.array(text(100).min(1).toLowerCase()).max(100).default([]);
export const skillChanges = {
  owner: email.optional(),
  ownerGroup: groupName.optional(),
  addTags: tags,
  removeTags: tags,
};

export const organizeSkill = defineMutation({
  name: "skills.organize",
  summary: "Add and remove a skill's tags, which then outlast new versions, or hand it to another owner.",
  permission: "skills.publish",
  input: z.object({ skill: skillId, ...skillChanges }),
  output: z.object({ skill: z.string() }),
  async handle({ skill: id, owner, ownerGroup, addTags, removeTags }, { tx, authorize, person }) {
    const version = await authorize(lockAndFindVersion(tx, id));
    const { skill } = version;
    if (owner && ownerGroup)
      throw invalidInput([
        {
          field: "ownerGroup",
          message: msg("owner_and_group", "Choose either a person or a group as the owner, not both."),
        },
      ]);
    const obstacle =
      (owner || ownerGroup) &&
      ownerObstacle(
        person,
        skill,
        msg("owner_change_forbidden", "Only the skill's owner or an admin can transfer ownership."),
      );
    if (obstacle) throw obstacle;
    const newOwner = owner ? await findPublisher(tx, "owner", owner, skill.namespace) : null;
    if (ownerGroup) await checkOwnerGroup(tx, person, "ownerGroup", ownerGroup, skill.namespace);
    const data = {
      ...((newOwner || ownerGroup) && { ownerId: newOwner?.id ?? null, ownerGroup: ownerGroup ?? null }),
      addedTags: difference(union(skill.addedTags, addTags), removeTags),
      removedTags: difference(union(skill.removedTags, removeTags), addTags),
    };
    const changed = await tx.skill.update({ where: { id }, data });
    await setCurrentVersions(tx, { skill: changed, version, isLive: skill.isLive });
    return {
      result: { skill: id },
      audit: {
        before: { tags: skill.tags },
        after: { addTags, removeTags, ...(owner && { owner }), ...(ownerGroup && { ownerGroup }) },
      },
    };
  },
});
