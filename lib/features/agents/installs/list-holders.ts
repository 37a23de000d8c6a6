import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { RECALL_CAUSES, recallOf } from "@/lib/features/registry/shared/recall";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { newestFirst } from "@/lib/features/registry/shared/versions";
import { Prisma } from "@/lib/platform/database/database";
import { can } from "@/lib/platform/kernel/access";
import { personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { staleBefore } from "../shared/holdings";

const recalled = z.enum(RECALL_CAUSES).nullable();

const holder = z.object({
  person: personView,
  version: z.string().nullable().describe("Null if the client didn't report it"),
  recalled,
  client: z.string().nullable(),
  place: z.string().nullable().describe("The start of an opaque ID for one folder on one machine"),
  seenAt: z.date(),
});

const holders = pageOf(holder).extend({
  everyone: z.boolean().describe("False if you may see only your own copies"),
  people: z.number(),
  versions: z.array(
    z.object({
      version: z.string(),
      recalled,
      people: z.number(),
      peopleBelow: z.number().describe("How many people hold an older version"),
    }),
  ),
});

export type Holders = z.output<typeof holders>;

export const listHolders = defineQuery({
  name: "installs.listHolders",
  summary:
    "List who has which version of a skill installed, recalled copies first. Only publishers, approvers and auditors see other people's.",
  route: "GET /skills/{skill}/holders",
  permission: "skills.read",
  input: z.object({ skill: skillId, ...byOffset }),
  output: holders,
  async handle({ skill: id, limit, cursor }, { db, authorize, person }) {
    const { skill } = await authorize(unsafeFindVersion(db, id));
    const everyone = can(person, "installs.read", skill.namespace);
    const visible = Prisma.sql`i.skill_id = ${id} AND i.seen_at > ${staleBefore()} AND (${everyone} OR i.user_id = ${person.id})`;

    const stored = await db.version.findMany({
      where: { skillId: id },
      select: { id: true, number: true, state: true },
    });
    const versions = newestFirst(stored).map((each) => ({
      ...each,
      recalled: recallOf({ ...each, skill })?.cause ?? null,
    }));
    const recalledIds = versions.filter((each) => each.recalled).map((each) => each.id);
    const rows = await db.$queryRaw<Row[]>`
      SELECT u.name, u.email, i.version_id AS "versionId", i.client, nullif(left(i.place, 6), '') AS place, i.seen_at AS "seenAt"
      FROM installs i JOIN users u ON u.id = i.user_id WHERE ${visible}
      ORDER BY (i.version_id = ANY(${recalledIds}::text[])) IS TRUE DESC, u.name, u.id, i.place
      LIMIT ${limit + 1} OFFSET ${cursor}`;
    const groups = await db.$queryRaw<{ versionId: string | null; people: string[] }[]>`
      SELECT version_id AS "versionId", array_agg(DISTINCT user_id) AS people FROM installs i WHERE ${visible} GROUP BY 1`;

    const byId = new Map(versions.map((each) => [each.id, each]));
    const items = rows.map(({ name, email, versionId, ...row }) => {
      const version = byId.get(versionId ?? "");
      return {
        ...row,
        person: { name, email },
        version: version?.number ?? null,
        recalled: version?.recalled ?? null,
      };
    });
    const peopleOf = new Map(groups.map(({ versionId, people }) => [versionId, people]));
    const below = new Set<string>();
    const counts = versions.toReversed().map(({ id, number, recalled }) => {
      const [people, peopleBelow] = [peopleOf.get(id) ?? [], below.size];
      for (const each of people) below.add(each);
      return { version: number, recalled, people: people.length, peopleBelow };
    });
    return {
      ...toPage(items, limit, () => cursor + limit),
      everyone,
      people: new Set(groups.flatMap(({ people }) => people)).size,
      versions: counts.toReversed(),
    };
  },
});

interface Row {
  name: string;
  email: string;
  versionId: string | null;
  client: string | null;
  place: string | null;
  seenAt: Date;
}
