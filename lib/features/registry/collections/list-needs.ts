import { z } from "zod";

import { namespacesWhere } from "@/lib/platform/kernel/access";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { unsafeFindVersion } from "../shared/find-version";
import { skillReference } from "../shared/skill-id";
import { resolutionView } from "./internal/collection-view";
import { resolveSkills } from "./shared/resolve-collections";

export const listNeeds = defineQuery({
  name: "skills.listNeeds",
  summary:
    "List the skills that are installed along with a version, and the live skills that need its skill.",
  route: "GET /skills/{skill}/needs",
  permission: "skills.read",
  input: z.object({ skill: skillReference, ...byOffset }),
  output: resolutionView.extend({ neededBy: pageOf(z.object({ skillId: z.string(), name: z.string() })) }),
  async handle({ skill, limit, cursor }, { db, authorize, person }) {
    const { skillId, requires } = await authorize(unsafeFindVersion(db, skill));
    const { skills, leftOut } = await resolveSkills(db, person, requires, { besides: skillId });
    // The first condition lets Postgres use the index of the few versions that need anything.
    const neededBy = await db.$queryRaw<{ skillId: string; name: string }[]>`
      SELECT s.id AS "skillId", v.name FROM versions v JOIN skills s ON s.current_version_id = v.id
      WHERE v.requires <> '{}' AND ${skillId} = ANY(v.requires)
        AND s.is_live AND s.archived_at IS NULL AND s.namespace = ANY(${namespacesWhere(person, "skills.read")})
      ORDER BY s.id OFFSET ${cursor} LIMIT ${limit + 1}`;
    return { installs: skills, leftOut, neededBy: toPage(neededBy, limit, () => cursor + limit) };
  },
});
