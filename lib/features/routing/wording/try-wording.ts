import { z } from "zod";

import { MAX_DESCRIPTION_LENGTH } from "@/lib/engine/bundle/manifest/sections";
import { onBehalfOf } from "@/lib/features/insights/costs/shared/model-usage";
import { withInstructions } from "@/lib/features/registry/shared/catalog";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { notFound, Refusal } from "@/lib/platform/errors/errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { msg, sentences } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";

import { casesIn, evaluateDrafts } from "../internal/drafts";
import { authorizeIndexedSkill, type IndexedSkill } from "../internal/indexed-skill";
import { scoreDraft } from "../shared/neighbours";
import { Ranker } from "../shared/ranker";
import { routedRequest } from "../shared/routes";

export const newDescription = text(4 * MAX_DESCRIPTION_LENGTH).min(1);

const changedCase = z.object({ skill: z.string(), query: z.string() });

/** How a change of wording affects the golden cases of every skill that the caller can see. */
export const wordingImpactView = z.object({
  total: z.number(),
  before: z.number(),
  after: z.number(),
  mended: z.array(changedCase),
  broken: z.array(changedCase),
  /** The same for the example requests of the skill and its neighbours. */
  examples: z.object({ mended: z.array(changedCase), broken: z.array(changedCase) }),
  /** Says why the embedding model could not be used. */
  note: messageView.nullable(),
});

export type WordingImpact = z.output<typeof wordingImpactView>;

/** `conflictScore` is what the skill's conflict with `other` would score, if one was named. */
const wordingTrialView = wordingImpactView.extend({ conflictScore: z.number().nullable() });

export type WordingTrial = z.output<typeof wordingTrialView>;

type Change = { description?: string; examples?: string[] };

export const tryWording = defineQuery({
  name: "wording.try",
  summary: "Test how a new description or more examples would affect the golden cases. Nothing is changed.",
  route: "POST /skills/{skill}/wording/trial",
  permission: "skills.publish",
  input: z.object({
    skill: skillId,
    description: newDescription.optional(),
    examples: z.array(routedRequest).max(50).optional(),
    other: skillId.optional(),
  }),
  output: wordingTrialView,
  async handle({ skill, other, ...change }, context) {
    const indexed = await authorizeIndexedSkill(skill, context);
    return onBehalfOf(context.person, async () => {
      const conflictScore = other ? await scoreChange(indexed, change, other) : null;
      return { ...(await measureWordingChanges(indexed, [change]))[0]!, conflictScore };
    });
  },
});

function scoreChange({ view, entry }: IndexedSkill, { description, examples = [] }: Change, other: string) {
  const theirs = [...view.entries.values()].find(({ id }) => id === other && id !== entry.id);
  if (!theirs) throw new Refusal("not_found", notFound(other));
  const wording = {
    description: description ?? entry.description,
    examples: [...entry.examples, ...examples],
  };
  return scoreDraft(view, { ...entry, ...wording }, theirs);
}

export async function measureWordingChanges(
  { view, entry, nearest }: IndexedSkill,
  changes: Change[],
): Promise<z.input<typeof wordingImpactView>[]> {
  const [live] = await withInstructions([entry]);
  const drafts = changes.map(({ description = entry.description, examples = [] }) => {
    const wording = { ...live!, description, examples: [...entry.examples, ...examples] };
    return { entry, text: wording, slot: view.index.add(wording) };
  });
  const ranker = await Ranker.of(view);
  const cases = casesIn(view);
  const { passing, effects } = await evaluateDrafts(ranker, cases, drafts);
  const examples = [entry, ...nearest].flatMap(({ id, examples: texts }) =>
    texts.map((query) => ({ skill: id, query, shouldTrigger: true })),
  );
  const onExamples = await evaluateDrafts(ranker, examples, drafts);
  const note =
    ranker.failure &&
    sentences(ranker.failure, msg("tested_by_keywords", "The change was tested by keywords only."));
  return effects.map(({ mended, broken }, at) => ({
    examples: onExamples.effects[at]!,
    total: cases.length,
    before: passing,
    after: passing + mended.length - broken.length,
    mended,
    broken,
    note,
  }));
}
