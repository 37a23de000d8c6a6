import { z } from "zod";

import { publishedView } from "@/lib/features/registry/shared/skill-view";
import { id, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { findDraft, lockAndFindDraft } from "./shared/draft-access";
import { publishLockedDraft, readDraftBundle } from "./shared/publishing";

export const publishDraft = defineMutation({
  name: "drafts.publish",
  summary:
    "Publish a draft as a new skill or version, which accepts it if it is a proposal. Nobody who wrote part of it can review it.",
  route: "POST /drafts/{id}/publish",
  permission: "skills.publish",
  input: z.object({
    id,
    /** The draft's digest when the publisher read it, so that nobody can slip in a change. */
    digest: text(100),
    changelog: text(2000).optional(),
    reason: text(2000).optional().describe("For a proposal: a message to its proposer"),
    hold: z.boolean().optional().describe("By default, only if the draft builds on a held version"),
  }),
  output: publishedView,
  prepare: async ({ id }, { db, authorize, person }) =>
    readDraftBundle(db, person, await authorize(findDraft(db, id, person))),
  async handle({ id, ...options }, { tx, authorize, person, prepared }) {
    return publishLockedDraft(
      tx,
      person,
      await authorize(lockAndFindDraft(tx, id, person)),
      prepared,
      options,
    );
  },
});
