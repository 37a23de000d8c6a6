import { z } from "zod";

import { policiesNaming } from "@/lib/features/approvals/policies/shared/policies-naming";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { listOf, msg, type Param } from "@/lib/platform/messages/message";

import { lockPeople } from "../internal/accounts";
import { groupName } from "../shared/groups";
import { withRoles } from "./internal/group-view";
import { replaceMembers } from "./internal/replace-members";

const MAX_NAMED_SKILLS = 10;

export const deleteGroup = defineMutation({
  name: "groups.delete",
  summary:
    "Delete a group that no skill, collection or approval policy names. Its members lose the roles that it gave them.",
  route: "DELETE /groups/{name}",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({ name: groupName }),
  output: z.object({ name: z.string() }),
  target: (input) => input.name,
  async handle({ name }, { tx, actor, authorizeNamespace }) {
    await authorizeNamespace(null);
    await lockPeople(tx);
    // Waits for anyone who is naming the group right now: see `lockNamedGroups`.
    await tx.$executeRaw`SELECT FROM groups WHERE name = ${name} FOR UPDATE`;
    const group = await tx.group.findUnique({ where: { name }, include: withRoles });
    if (!group)
      throw new Refusal("not_found", msg("group_not_found", "The group {name} was not found.", { name }));
    const obstacle = (await inUseObstacle(tx, name)) ?? (await collectionObstacle(tx, name));
    if (obstacle) throw obstacle;

    const members = await replaceMembers(tx, actor, name, { userIds: [], roles: [] });
    await tx.group.delete({ where: { name } });
    const { issuerGroup, roles } = group;
    return { result: { name }, audit: { before: { issuerGroup, roles, members } } };
  },
});

/** Dropping the name from a skill could lift its restriction, and leaving it would give a later group its rights. */
async function inUseObstacle(db: Db, name: string): Promise<Refusal | null> {
  const skills = await db.skill.findMany({
    where: { OR: [{ ownerGroup: name }, { runnerGroups: { has: name } }] },
    select: { id: true },
    orderBy: { id: "asc" },
    take: MAX_NAMED_SKILLS + 1,
  });
  if (skills.length === 0) return policyObstacle(db, name);
  const ids = shortList(skills.map(({ id }) => id));
  return new Refusal(
    "conflict",
    msg(
      "group_used_by_skills",
      "The group {name} owns or is allowed to run these skills: {skills}. Remove the group from each skill first.",
      { name, skills: ids },
    ),
  );
}

async function policyObstacle(db: Db, name: string): Promise<Refusal | null> {
  const holders = await policiesNaming(db, name);
  if (holders.length === 0) return null;
  return new Refusal(
    "conflict",
    msg(
      "group_used_by_policies",
      "The group {name} is in the approval policies of these skills or namespaces: {holders}. Remove the group from each policy first.",
      { name, holders: shortList(holders) },
    ),
  );
}

async function collectionObstacle(db: Db, name: string): Promise<Refusal | null> {
  const collections = await db.collection.findMany({
    where: { requiredFor: { has: name } },
    select: { id: true },
    orderBy: { id: "asc" },
    take: MAX_NAMED_SKILLS + 1,
  });
  if (collections.length === 0) return null;
  return new Refusal(
    "conflict",
    msg(
      "group_used_by_collections",
      "These collections are required for the group {name}: {collections}. Remove the group from each collection first.",
      { name, collections: shortList(collections.map(({ id }) => id)) },
    ),
  );
}

function shortList(names: string[]): Param {
  return listOf(names.slice(0, MAX_NAMED_SKILLS + 1).map((name, at) => (at < MAX_NAMED_SKILLS ? name : "…")));
}
