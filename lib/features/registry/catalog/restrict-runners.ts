import { z } from "zod";

import { groupName, lockNamedGroups } from "@/lib/features/identity/shared/groups";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { can, permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { email, role } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { allOf, type Message, msg } from "@/lib/platform/messages/message";

import { lockAndFindVersion } from "../shared/find-version";
import { isOwner } from "../shared/owners";
import { skillId } from "../shared/skill-id";
import type { StoredSkill } from "../shared/versions";

export const runnersView = z.object({
  people: z.array(z.string()),
  groups: z.array(z.string()),
  roles: z.array(role),
});

export function ownerObstacle(person: Person, skill: StoredSkill, reason: Message): Refusal | null {
  if (can(person, "settings.manage", skill.namespace)) return null;
  if (isOwner(person, skill)) return permissionObstacle(person, "skills.publish", skill.namespace);
  return new Refusal("forbidden", reason);
}

/** Only the owner or an admin, because otherwise any publisher could add themselves to the list. */
export function restrictionObstacle(person: Person, skill: StoredSkill): Refusal | null {
  return ownerObstacle(
    person,
    skill,
    msg("runners_change_forbidden", "Only the skill's owner or an admin can change who can run it."),
  );
}

export const restrictRunners = defineMutation({
  name: "skills.restrict",
  summary: "Let only the named people, groups and roles run a skill. Empty lists lift the restriction.",
  route: "PUT /skills/{skill}/runners",
  permission: "skills.publish",
  consoleOnly: true,
  input: z.object({
    skill: skillId,
    people: z.array(email).max(1000),
    groups: z.array(groupName).max(100).optional().describe("If left out, the named groups stay"),
    roles: z.array(role),
  }),
  output: runnersView,
  async handle(input, { tx, authorize, person }) {
    const { skill } = await authorize(lockAndFindVersion(tx, input.skill));
    const obstacle = restrictionObstacle(person, skill);
    if (obstacle) throw obstacle;

    const groups = [...new Set(input.groups ?? skill.runnerGroups)];
    await lockNamedGroups(
      tx,
      person,
      "groups",
      groups.filter((name) => !skill.runnerGroups.includes(name)),
    );
    const after = { people: [...new Set(input.people)], groups, roles: [...new Set(input.roles)] };
    const known = await tx.user.findMany({ where: { email: { in: after.people } }, select: { email: true } });
    const unknown = after.people.filter((address) => !known.some((user) => user.email === address));
    if (unknown.length > 0)
      throw invalidInput([
        {
          field: "people",
          message: msg("runners_unknown", "No user was found for {emails}.", { emails: allOf(unknown) }),
        },
      ]);

    await tx.skill.update({
      where: { id: skill.id },
      data: { runnerEmails: after.people, runnerGroups: groups, runnerRoles: after.roles },
    });
    return {
      result: after,
      audit: {
        before: { people: skill.runnerEmails, groups: skill.runnerGroups, roles: skill.runnerRoles },
        after,
      },
    };
  },
});
