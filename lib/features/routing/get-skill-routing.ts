import { z } from "zod";

import { skillId, visibleSkillName } from "@/lib/features/registry/shared/skill-id";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";
import { readSettings } from "@/lib/platform/settings/settings";

import { regressionView, unsafeReadOutcomes, visibleRegressions } from "./internal/golden-outcome";
import { authorizeIndexedSkill } from "./internal/indexed-skill";
import { neighbourView } from "./shared/neighbours";

/** `kept` is the id of a request that was added in the console, which is needed to remove it. */
const origin = { kept: z.number().nullable(), modelWritten: z.boolean() };

const skillRouting = z.object({
  examples: z.array(z.object({ text: z.string(), ...origin })),
  /** `passed` is null until the case has been routed. */
  cases: z.array(
    z.object({
      query: z.string(),
      shouldTrigger: z.boolean(),
      passed: z.boolean().nullable(),
      reached: messageView.nullable(),
      ...origin,
    }),
  ),
  /** How many real requests routing has learned from. Their text is private. */
  learned: z.number(),
  neighbours: z.array(neighbourView),
  flags: z.array(regressionView),
  isOffered: z.boolean(),
  userOnly: z.boolean(),
  hasModel: z.boolean(),
});

export const getSkillRouting = defineQuery({
  name: "routing.get",
  summary:
    "Get a skill's example requests, its golden cases with their results, and the most similar skills.",
  route: "GET /skills/{skill}/routing",
  permission: "skills.read",
  input: z.object({ skill: skillId }),
  output: skillRouting,
  async handle({ skill }, context) {
    const { db, person } = context;
    const { entry, neighbours } = await authorizeIndexedSkill(skill, context);
    const kept = await db.keptRequest.findMany({ where: { skillId: skill } });
    const originOf = (text: string) => {
      const found = kept.find((each) => each.text === text);
      return { kept: found?.id ?? null, modelWritten: found?.modelWritten ?? false };
    };
    const outcomes = await unsafeReadOutcomes(db, skill);
    const results = outcomes.get(skill)?.results ?? [];
    return {
      examples: entry.examples.map((text) => ({ text, ...originOf(text) })),
      cases: entry.cases.map((each) => {
        const result = results.find(
          ({ query, shouldTrigger }) => query === each.query && shouldTrigger === each.shouldTrigger,
        );
        return {
          ...each,
          ...originOf(each.query),
          passed: result?.passed ?? null,
          reached: result?.leader ? visibleSkillName(person, result.leader) : null,
        };
      }),
      learned: entry.confirmedRoutes.length,
      neighbours,
      flags: visibleRegressions(person, outcomes, skill),
      isOffered: entry.isOffered,
      userOnly: entry.listing.userOnly,
      hasModel: readSettings().model !== null,
    };
  },
});
