import { z } from "zod";

import { SKILL_KINDS } from "@/lib/engine/bundle/manifest/kind";
import { RISKS } from "@/lib/engine/bundle/manifest/risk";
import { messageView } from "@/lib/platform/messages/message-view";

import { type StoredSkill, VERSION_STATUSES } from "./versions";

export const risk = z.enum(RISKS);
export const versionStatus = z.enum(VERSION_STATUSES);

/** A skill as one of its versions describes it. */
export const skillView = z.object({
  id: z.string(),
  namespace: z.string(),
  name: z.string(),
  description: z.string(),
  kind: z.enum(SKILL_KINDS),
  tags: z.array(z.string()),
  version: z.string(),
  status: versionStatus,
  risk,
  /** The owner's name. The bundled examples have none. */
  owner: z.string().nullable(),
  deprecated: z.boolean(),
  archived: z.boolean(),
  /** The source deleted or renamed the skill, and nobody has deprecated, archived or kept it yet. */
  goneUpstream: z.boolean(),
  /** Why the skill can't run on this instance, if it can't. */
  unavailable: messageView.nullable(),
  /** Only a person may ask for the skill, so it is not offered to models. */
  userOnly: z.boolean(),
});

export const catalogItem = skillView.extend({
  updatedAt: z.date().describe("When this version went live or, if it never has, was published"),
  lastUsedAt: z.date().optional().describe("With `only=recent`: when you last ran or loaded the skill"),
  /** The version that matches the status filter, if that is not the version shown. */
  matchedVersion: z.object({ version: z.string(), status: versionStatus }).optional(),
});

export const versionChange = z.object({ skill: z.string(), version: z.string(), status: versionStatus });

export type SkillView = z.output<typeof skillView>;
export type CatalogItem = z.output<typeof catalogItem>;

export function lifecycleOf(skill: Pick<StoredSkill, "replacementId" | "archivedAt" | "goneUpstream">) {
  const [deprecated, archived] = [skill.replacementId !== null, skill.archivedAt !== null];
  return { deprecated, archived, goneUpstream: skill.goneUpstream && !deprecated && !archived };
}

export const publishedView = z.object({
  skill: z.string(),
  name: z.string(),
  version: z.string(),
  status: z.enum(["live", "held", "in_review", "unchanged"]),
  /** More detail about the status. */
  note: messageView.optional(),
});
