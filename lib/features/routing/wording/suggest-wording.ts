import { difference, pick, uniq } from "es-toolkit";
import { z } from "zod";

import { onBehalfOf } from "@/lib/features/insights/costs/shared/model-usage";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { authorizeIndexedSkill } from "../internal/indexed-skill";
import { askModel } from "./internal/ask-model";
import { measureWordingChanges, newDescription, wordingImpactView } from "./try-wording";

const INSTRUCTIONS = `You improve how an agent finds a skill. You are given the skill and its nearest neighbours, as JSON.
Answer with JSON alone: {"description": "a better description", "examples": ["five new requests that it is for, as people would type them"]}.
The description says what the skill does, when to use it, and in a sentence that starts "Not for" (in Chinese, 不适用于) what belongs to the neighbours.
Keep it under 500 characters, in the skill's own language, and claim nothing that the skill doesn't do.`;

const modelAnswer = z.object({ description: newDescription, examples: z.array(text(500).min(1)).max(20) });
const suggestion = z.object({ text: z.string(), trial: wordingImpactView });
const suggestions = z.object({
  modelWritten: z.literal(true),
  version: z.string(),
  description: suggestion,
  examples: z.array(suggestion),
});

export type Suggestions = z.output<typeof suggestions>;

export const suggestWording = defineQuery({
  name: "wording.suggest",
  summary:
    "Have the chat model suggest a description and examples, each scored on the golden cases. Nothing is changed.",
  route: "POST /skills/{skill}/wording/suggestions",
  permission: "skills.publish",
  input: z.object({ skill: skillId }),
  output: suggestions,
  async handle({ skill }, context) {
    const indexed = await authorizeIndexedSkill(skill, context);
    const { entry } = indexed;
    const neighbours = indexed.nearest.map(({ description }) => description);
    // The model doesn't see the golden cases, because they are used to score its suggestions.
    const material = JSON.stringify({ ...pick(entry, ["name", "description", "examples"]), neighbours });
    const answer = await askModel(context.person, entry, INSTRUCTIONS, material, modelAnswer);

    const known = [...entry.examples, ...entry.cases.map(({ query }) => query)];
    const examples = difference(uniq(answer.examples), known);
    const changes = [
      { description: answer.description },
      ...examples.map((example) => ({ examples: [example] })),
    ];
    const [impact, ...impacts] = await onBehalfOf(context.person, () =>
      measureWordingChanges(indexed, changes),
    );
    return {
      modelWritten: true as const,
      version: entry.version,
      description: { text: answer.description, trial: impact! },
      examples: examples.map((example, at) => ({ text: example, trial: impacts[at]! })),
    };
  },
});
