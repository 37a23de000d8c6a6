// Which versions a person gets for a collection, or for a list of skills. Everything that installs asks here.

import type { Db, Prisma } from "@/lib/platform/database/database";
import { notFound } from "@/lib/platform/errors/errors";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Message, msg } from "@/lib/platform/messages/message";

import { namespaceOf, slugOf } from "../../shared/skill-id";
import { installObstacle, liveObstacle } from "../../shared/versions";
import {
  type Candidate,
  type Candidates,
  type Member,
  parseMember,
  readCandidates,
  referenceOf,
} from "../internal/candidates";
import { collectionIdOf } from "./collection-id";

interface Wanted extends Member {
  /** The skill that brought this one with it. Null for one that was listed itself. */
  neededBy: string | null;
}

export interface ResolvedSkill extends Wanted {
  versionId: string;
  version: string;
  digest: string;
  name: string;
  description: string;
  deprecated: boolean;
  /** Why the pin gave way to the live version. */
  pinProblem: Message | null;
}

export interface LeftOutSkill extends Wanted {
  /** Null for a skill that is missing or hidden. */
  name: string | null;
  reason: Message;
}

/** Both lists are ordered by skill id, and a skill appears once. */
export interface Resolution {
  skills: ResolvedSkill[];
  leftOut: LeftOutSkill[];
}

export interface ResolvedCollection extends Resolution {
  /** namespace/name */
  id: string;
  namespace: string;
  /** Lower-case ASCII with hyphens. */
  name: string;
  /** The name as it was typed. */
  title: string;
  description: string;
  /** Whether it is required for one of this person's groups. */
  isRequired: boolean;
}

/**
 * The collections that a person may see, ordered by id, in at most three queries. `ids` narrows them, and one that is
 * missing or hidden is left out. With `orRequired`, those that are required of the person come too.
 */
export async function resolveCollections(
  db: Db,
  person: Person,
  { ids, orRequired = false }: { ids?: string[]; orRequired?: boolean } = {},
): Promise<ResolvedCollection[]> {
  const namespace = { in: namespacesWhere(person, "skills.read") };
  const named = ids?.map((id) => collectionIdOf({ namespace: namespaceOf(id), name: slugOf(id) ?? "" }));
  const chosen: Prisma.CollectionWhereInput[] | undefined = named && [
    { id: { in: named } },
    ...(orRequired ? [{ requiredFor: { hasSome: person.memberOf } }] : []),
  ];
  const collections = await db.collection.findMany({
    where: { namespace, OR: chosen },
    include: { members: { where: { skill: { namespace } }, select: { skillId: true, pin: true } } },
  });
  const everyMember = collections.flatMap(({ members }) => members);
  const candidates = await readCandidates(db, person, everyMember);
  return sortedBy(collections, ({ id }) => id).map(
    ({ id, namespace, title, description, requiredFor, members }) => ({
      id,
      namespace,
      name: slugOf(id),
      title,
      description,
      isRequired: requiredFor.some((group) => person.memberOf.includes(group)),
      ...resolve(members, candidates, chooseForCollection),
    }),
  );
}

/**
 * Skills that a person asks for by `id`, `id@version` or `id@label`, with the skills that they need. Unlike a collection's
 * pin, a named version is exact, as in a download: it may be held, and if it can't be installed, the skill is left out.
 */
export async function resolveSkills(
  db: Db,
  person: Person,
  references: string[],
  /** `besides` is the skill whose needs these are. A cycle that leads back to it ends there. */
  { besides }: { besides?: string } = {},
): Promise<Resolution> {
  if (references.length === 0) return { skills: [], leftOut: [] };
  const members = references.map(parseMember);
  return resolve(members, await readCandidates(db, person, members), chooseExactly, besides);
}

/**
 * Changes whenever a collection that the person can see is created, changed, required or deleted. It reads one row for
 * each namespace. It doesn't follow the skills themselves, their labels, or the person's groups.
 */
export async function collectionsRevision(db: Db, person: Person): Promise<string> {
  const namespaces = await db.namespace.findMany({
    where: { name: { in: namespacesWhere(person, "skills.read") } },
    select: { name: true, collectionsRevision: true },
    orderBy: { name: "asc" },
  });
  return namespaces.map(({ name, collectionsRevision }) => `${name}:${collectionsRevision}`).join(" ");
}

type Choice = { version: Candidate; pinProblem?: Message } | { reason: Message };

/** A listed skill keeps its own pin even if another needs it. A skill is installed even if one that it needs is left out. */
function resolve(
  members: Member[],
  candidates: Candidates,
  choose: (member: Member, candidates: Candidates) => Choice,
  besides?: string,
): Resolution {
  const wanted = new Map<string, Wanted>(
    sortedBy(members, bySkill).map(({ skillId, pin }) => [skillId, { skillId, pin, neededBy: null }]),
  );
  const skills: ResolvedSkill[] = [];
  const leftOut: LeftOutSkill[] = [];
  // A Map's iterator also visits the entries that are added on the way.
  for (const each of wanted.values()) {
    const choice = choose(each, candidates);
    if ("reason" in choice) {
      leftOut.push({ ...each, ...choice, name: candidates.current.get(each.skillId)?.name ?? null });
      continue;
    }
    const { id, number, digest, name, description, requires, skill } = choice.version;
    skills.push({
      ...each,
      versionId: id,
      version: number,
      digest,
      name,
      description,
      deprecated: skill.replacementId !== null,
      pinProblem: choice.pinProblem ?? null,
    });
    for (const skillId of requires)
      if (!wanted.has(skillId) && skillId !== besides)
        wanted.set(skillId, { skillId, pin: null, neededBy: each.skillId });
  }
  return { skills: sortedBy(skills, bySkill), leftOut: sortedBy(leftOut, bySkill) };
}

function chooseExactly(member: Member, { current, pinned }: Candidates): Choice {
  const reference = referenceOf(member);
  const version = (member.pin ? pinned : current).get(reference);
  if (!version) return { reason: notFound(reference) };
  const obstacle = installObstacle(version) ?? liveObstacle(version, member.pin !== null);
  return obstacle ? { reason: obstacle.reason } : { version };
}

function chooseForCollection(member: Member, candidates: Candidates): Choice {
  const choice = chooseExactly(member, candidates);
  if (!member.pin || ("version" in choice && !choice.version.held)) return choice;
  const pinProblem =
    "reason" in choice
      ? choice.reason
      : msg("version_not_released", "{version} has not been released.", { version: referenceOf(member) });
  const live = chooseExactly({ ...member, pin: null }, candidates);
  return "version" in live ? { ...live, pinProblem } : { reason: pinProblem };
}

const bySkill = ({ skillId }: Member) => skillId;

/** By code point, so that the order is the same whatever the database's collation. */
function sortedBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return items.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}
