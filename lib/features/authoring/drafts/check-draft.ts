import { z } from "zod";

import { type DescribedFinding, toDescribedFindings } from "@/lib/engine/bundle/check/finding";
import { onBehalfOf } from "@/lib/features/insights/costs/shared/model-usage";
import { forecastReview } from "@/lib/features/registry/publishing/shared/forecast-review";
import { takenIdObstacle } from "@/lib/features/registry/publishing/shared/new-skill";
import { currentEmbedder } from "@/lib/features/routing/shared/embedder";
import { neighbourView } from "@/lib/features/routing/shared/neighbours";
import { previewRouting } from "@/lib/features/routing/shared/preview-routing";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import { translatorOf } from "@/lib/platform/kernel/actor";
import { flag, id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { findDraft } from "./shared/draft-access";
import { readDraftBundle } from "./shared/publishing";

const draftCheck = z.object({
  /** Why the draft can't be published as it is. */
  problem: messageView.nullable(),
  /** Null if the files can't be read as a skill. */
  report: z
    .object({
      /** The id that it has, or would get. */
      skill: z.string(),
      /** Its scripts run as they are, and would stop doing so if it declared parameters. */
      hasPlainScripts: z.boolean(),
      findings: z.custom<DescribedFinding[]>().meta({ type: "array", items: { type: "object" } }),
      reviewReasons: z.array(messageView),
      neighbours: z.array(neighbourView),
      /** The skill that each example request would be routed to, if any. */
      examples: z.array(z.object({ text: z.string(), reaches: z.string().nullable() })),
      isByMeaning: z.boolean(),
      hasEmbeddingModel: z.boolean(),
      /** Why the embedding model could not be used. */
      failure: messageView.nullable(),
    })
    .nullable(),
});

export type DraftCheck = z.output<typeof draftCheck>;

export const checkDraft = defineQuery({
  name: "drafts.check",
  summary:
    "Get a draft's findings, its most similar skills, and the skill that each of its examples would reach.",
  route: "GET /drafts/{id}/check",
  permission: "skills.read",
  input: z.object({ id, byMeaning: flag.default(false) }),
  output: draftCheck,
  async handle({ id, byMeaning }, { db, authorize, person }) {
    const draft = await authorize(findDraft(db, id, person));
    const bundle = await readDraftBundle(db, person, draft).catch(asRefusal);
    if (bundle instanceof Refusal) return { problem: bundle.reason, report: null };

    const { namespace, scope } = draft;
    const { name, slug, description, tags, triggers: examples, instructions, risk, manifest } = bundle;
    const skill = `${namespace}/${slug}`;
    const taken = draft.skillId || draft.status === "accepted" ? null : await takenIdObstacle(db, skill);
    const { when_to_use: stated } = bundle.written.skillMd?.values ?? {};
    const whenToUse = typeof stated === "string" ? stated : null;
    // With an id that is taken, the draft is compared with that skill, and doesn't stand in for it.
    const ownId = taken ? draft.id : skill;
    const text = {
      id: ownId,
      namespace,
      name,
      slug,
      description,
      whenToUse,
      tags,
      examples,
      instructions,
      risk,
    };
    return {
      problem: taken?.reason ?? null,
      report: {
        ...(await onBehalfOf(person, () => previewRouting(person, text, byMeaning))),
        skill: ownId,
        hasPlainScripts: manifest.scripts.length + (manifest.commands?.length ?? 0) > 0,
        findings: toDescribedFindings(bundle.findings, scope.mutedRules, translatorOf(person)),
        reviewReasons: await forecastReview(db, bundle, scope, draft.baseVersion?.skill ?? null),
        hasEmbeddingModel: (await currentEmbedder()) !== null,
      },
    };
  },
});
