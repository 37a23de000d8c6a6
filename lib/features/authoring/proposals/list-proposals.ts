import { z } from "zod";

import { skillId } from "@/lib/features/registry/shared/skill-id";
import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { flag } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/platform/kernel/paging";
import { loadPeople } from "@/lib/platform/kernel/people";
import { PEOPLE_ONLY } from "@/lib/platform/kernel/service-accounts";

import { whereVisibleDraft } from "../drafts/shared/draft-access";
import { decidersAmong, type Proposed } from "./internal/deciders";
import { summarize } from "./internal/summarize";
import { proposalSummary } from "./shared/proposal-view";

export const listProposals = defineQuery({
  name: "proposals.list",
  summary: "List your proposals, and those where you publish or review, most recently active first.",
  route: "GET /proposals",
  permission: "skills.read",
  input: z.object({
    skill: skillId.optional().describe("Its changes, and the proposal that created it"),
    open: flag.default(true).describe("False lists the accepted, declined and withdrawn ones instead"),
    forMe: flag.optional().describe("Only those that you are asked to decide, or only the others"),
    ...byOffset,
  }),
  output: pageOf(proposalSummary).extend({ total: z.number() }),
  async handle({ skill, open, forMe, ...paging }, { db, person }) {
    const ofSkill = skill ? { OR: [{ skillId: skill }, { publishedVersion: { skillId: skill } }] } : {};
    const proposals = await db.proposal.findMany({
      where: {
        draft: {
          AND: [whereVisibleDraft(person), ofSkill, { status: open ? "proposed" : { not: "proposed" } }],
        },
      },
      omit: { description: true },
      include: {
        draft: {
          include: {
            author: { select: { name: true, email: true } },
            skill: { select: { namespace: true, ownerId: true, ownerGroup: true } },
          },
        },
      },
      orderBy: [{ activeAt: "desc" }, { draftId: "asc" }],
    });
    const people =
      forMe === undefined
        ? []
        : await withOwners(
            db,
            person,
            proposals.map(({ draft }) => draft),
          );
    const listed = proposals
      .filter(({ draft }) => forMe === undefined || decidersAmong(people, draft).includes(person) === forMe)
      .map((proposal) => summarize(proposal, proposal.draft));
    return { ...sliceToPage(listed, paging), total: listed.length };
  },
});

/** Whether a person is asked to decide depends only on them and on the skill's owners. */
async function withOwners(db: Db, person: Person, drafts: Proposed[]): Promise<Person[]> {
  const skills = drafts.flatMap(({ skill }) => skill ?? []);
  if (skills.length === 0) return [person];
  const owners = await loadPeople(db, {
    ...PEOPLE_ONLY,
    OR: [
      { id: { in: skills.flatMap(({ ownerId }) => ownerId ?? []) } },
      { memberOf: { hasSome: skills.flatMap(({ ownerGroup }) => ownerGroup ?? []) } },
    ],
  });
  return [person, ...owners];
}
