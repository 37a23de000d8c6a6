import { z } from "zod";

import { can } from "@/lib/platform/kernel/access";
import { id, personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { draftEditObstacle, findDraft } from "./shared/draft-access";
import { findOmittedVersion, findOvertakingVersion, isBaseHeld } from "./shared/draft-base";

export const draftStatus = z.enum(["draft", "proposed", "accepted", "closed"]);

const draftView = z.object({
  id: z.string(),
  namespace: z.string(),
  name: z.string(),
  status: draftStatus,
  author: personView,
  /** The skill that it changes, and the version that it builds on. Null for a new skill. */
  skill: z.string().nullable(),
  baseVersion: z.string().nullable(),
  /** If so, the draft is held too, unless its publisher says otherwise. */
  isBaseHeld: z.boolean(),
  isBaseInReview: z.boolean(),
  /** A version that must be merged in before the draft is published. */
  overtakenBy: z.string().nullable(),
  /** A newer version that is held, and whose changes the draft doesn't include. */
  omittedVersion: z.string().nullable(),
  published: z.object({ skill: z.string(), version: z.string() }).nullable(),
  digest: z.string(),
  updatedAt: z.iso.datetime(),
  files: z.array(
    z.object({ path: z.string(), hash: z.string(), size: z.number(), hasConflict: z.boolean() }),
  ),
  isAuthor: z.boolean(),
  canEdit: z.boolean(),
  canPublish: z.boolean(),
});

export type DraftView = z.output<typeof draftView>;

export const getDraft = defineQuery({
  name: "drafts.get",
  summary: "Get a draft, and the list of its files.",
  route: "GET /drafts/{id}",
  permission: "skills.read",
  input: z.object({ id }),
  output: draftView,
  async handle({ id }, { db, authorize, person }) {
    const draft = await authorize(findDraft(db, id, person));
    const { baseVersion, publishedVersion } = draft;
    const canEdit = draftEditObstacle(person, draft) === null;
    const overtaking = canEdit ? await findOvertakingVersion(db, draft) : null;
    const omitted = canEdit && !overtaking ? await findOmittedVersion(db, draft) : null;
    return {
      ...draft,
      skill: draft.skillId ?? null,
      baseVersion: baseVersion?.number ?? null,
      isBaseHeld: isBaseHeld(draft),
      isBaseInReview: baseVersion?.state === "in_review",
      overtakenBy: overtaking?.number ?? null,
      omittedVersion: omitted?.number ?? null,
      published: publishedVersion && { skill: publishedVersion.skillId, version: publishedVersion.number },
      updatedAt: draft.updatedAt.toISOString(),
      files: await db.draftFile.findMany({
        where: { draftId: id },
        omit: { bytes: true },
        orderBy: { path: "asc" },
      }),
      isAuthor: draft.authorId === person.id,
      canEdit,
      canPublish: canEdit && can(person, "skills.publish", draft.namespace),
    };
  },
});
