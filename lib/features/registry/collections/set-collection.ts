import { uniqBy } from "es-toolkit";
import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { groupBy } from "@/lib/platform/group-by";
import type { Person } from "@/lib/platform/kernel/actor";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { listOf, type Message, msg } from "@/lib/platform/messages/message";

import { skillReference } from "../shared/skill-id";
import { type Member, parseMember, readCandidates, referenceOf } from "./internal/candidates";
import { storeCollection, TOO_MANY_SKILLS } from "./internal/store-collection";
import { lockCollections, type StoredCollection, unsafeFindCollection } from "./internal/stored-collection";
import { collectionAddress, collectionIdOf, MAX_COLLECTION_DESCRIPTION } from "./shared/collection-id";

const MAX_NAMED = 10;

export const setCollection = defineMutation({
  name: "collections.set",
  summary: "Create a collection, or replace its skills. The groups that it is required for stay as they are.",
  route: "PUT /collections/{namespace}/{name}",
  permission: "skills.publish",
  input: z.object({
    ...collectionAddress,
    title: text(100).min(1).optional().describe("The name that people see. By default, `name`"),
    description: text(MAX_COLLECTION_DESCRIPTION).optional().describe("If left out, the description stays"),
    skills: z
      .array(skillReference)
      .max(LIMITS.collectionSkills, issue(TOO_MANY_SKILLS))
      .describe("An id follows the live version. `id@version` or `id@label` pins it"),
    ifRevision: z.int().min(0).optional().describe("Refuses unless this is its revision. 0 only creates"),
  }),
  output: z.object({
    id: z.string(),
    title: z.string(),
    description: z.string(),
    skills: z.array(z.string()),
    revision: z.number(),
  }),
  target: collectionIdOf,
  async handle(input, { tx, authorizeNamespace, person }) {
    await authorizeNamespace(input.namespace);
    await lockCollections(tx, input.namespace);
    const id = collectionIdOf(input);
    const before = await unsafeFindCollection(tx, id);
    const obstacle = overwriteObstacle(id, before, input);
    if (obstacle) throw obstacle;
    const members = uniqBy(input.skills.map(parseMember), referenceOf);
    const problem = await findMemberProblem(tx, person, members, before);
    if (problem) throw invalidInput([{ field: "skills", message: problem }]);

    const title = input.title ?? before?.title ?? input.name;
    const description = input.description ?? before?.description ?? "";
    // Once a person has changed an imported collection, it is theirs, and imports leave it alone.
    const audit = await storeCollection(tx, person, before, {
      id,
      title,
      description,
      members,
      plugin: null,
    });
    const revision = (before?.revision ?? 0) + (audit ? 1 : 0);
    return {
      result: { id, title, description, skills: members.map(referenceOf).toSorted(), revision },
      audit,
    };
  },
});

function overwriteObstacle(
  id: string,
  before: StoredCollection | null,
  { name, ifRevision }: { name: string; ifRevision?: number },
): Refusal | null {
  // Different Chinese names can have the same pinyin.
  const isOtherName = before && /[^ -~]/.test(name) && name !== before.title;
  if (before && (isOtherName || ifRevision === 0))
    return new Refusal(
      "conflict",
      msg("collection_exists", "The collection “{title}” already has the ID {id}. Choose another name.", {
        title: before.title,
        id,
      }),
    );
  if (ifRevision === undefined || ifRevision === (before?.revision ?? 0)) return null;
  return new Refusal(
    "conflict",
    msg(
      "collection_changed",
      "Someone changed or deleted this collection while you were editing. Reload it and try again.",
    ),
  );
}

/** A member need not be installable, since that can change at any time. It must only exist. */
async function findMemberProblem(
  tx: Db,
  person: Person,
  members: Member[],
  before: StoredCollection | null,
): Promise<Message | null> {
  const named = (references: string[]) => ({
    skills: listOf(references.length > MAX_NAMED ? [...references.slice(0, MAX_NAMED), "…"] : references),
  });
  const repeated = [...groupBy(members, ({ skillId }) => skillId)].filter(([, same]) => same.length > 1);
  if (repeated.length > 0)
    return msg(
      "collection_skill_repeated",
      "These skills are listed with more than one version: {skills}.",
      named(repeated.map(([skillId]) => skillId)),
    );
  if (members.some(({ pin }) => pin === "canary"))
    return msg("collection_pin_canary", "A collection can't follow a canary, which has not been released.");

  const { current, pinned } = await readCandidates(tx, person, members);
  // A label may have been removed since it was pinned, and that must not block other changes.
  const kept = new Set(before?.members.map(referenceOf));
  const unknown = members.filter(
    (member) =>
      !current.has(member.skillId) ||
      (member.pin && !pinned.has(referenceOf(member)) && !kept.has(referenceOf(member))),
  );
  if (unknown.length === 0) return null;
  return msg(
    "collection_skills_not_found",
    "These skills or versions were not found: {skills}.",
    named(unknown.map(referenceOf)),
  );
}
