import { z } from "zod";

import { isFiller } from "@/lib/engine/matching/query";
import { termsIn } from "@/lib/engine/matching/tokens";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { authorizeIndexedSkill } from "../internal/indexed-skill";
import { askModel } from "./internal/ask-model";

const INSTRUCTIONS = `You are an agent that chooses skills by their descriptions. You are shown one description and nothing else.
Answer with JSON alone: {"when": "when you would use this skill, in a sentence or two", "requests": ["ten varied requests that you would use it for"]}.
Write in the description's language or languages.`;
/** An example counts as predicted if the model's answer has this share of its words. */
const MIN_PREDICTED_SHARE = 0.5;

const modelAnswer = z.object({ when: text(2000), requests: z.array(text(500)).max(30) });
const descriptionCheck = modelAnswer.extend({
  examples: z.array(z.object({ text: z.string(), isForeseen: z.boolean() })),
});

export type DescriptionCheck = z.output<typeof descriptionCheck>;

export const checkDescription = defineQuery({
  name: "wording.check",
  summary:
    "Have the chat model say when it would use a skill, from its description alone, and compare that with its examples.",
  route: "POST /skills/{skill}/wording/check-up",
  permission: "skills.publish",
  input: z.object({ skill: skillId }),
  output: descriptionCheck,
  async handle({ skill }, context) {
    const { entry } = await authorizeIndexedSkill(skill, context);
    const { description, examples } = entry;
    const { when, requests } = await askModel(context.person, entry, INSTRUCTIONS, description, modelAnswer);
    const said = termsIn([when, ...requests].join("\n"));
    const isForeseen = (example: string) => {
      const terms = [...termsIn(example)].filter((term) => !isFiller(term));
      return terms.filter((term) => said.has(term)).length >= MIN_PREDICTED_SHARE * terms.length;
    };
    return {
      when,
      requests,
      examples: examples.map((example) => ({ text: example, isForeseen: isForeseen(example) })),
    };
  },
});
