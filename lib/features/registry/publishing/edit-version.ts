import { z } from "zod";

import { isSkillFile } from "@/lib/engine/bundle/upload/listing";
import { issue } from "@/lib/platform/errors/zod-errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { unsafeFindVersion } from "../shared/find-version";
import { skillId, versionNumber } from "../shared/skill-id";
import { publishedView } from "../shared/skill-view";
import { prepareEdit, publishEdit } from "./shared/edits";

export const editVersion = defineMutation({
  name: "versions.edit",
  summary: "Make a new version from an earlier one, with another text for its SKILL.md or its manifest.",
  route: "POST /skills/{skill}/versions/{version}/edit",
  permission: "skills.publish",
  input: z.object({
    skill: skillId,
    version: versionNumber,
    path: z
      .string()
      .refine(isSkillFile, issue(msg("edit_path_invalid", "Must be SKILL.md, skill.yaml or skill.json."))),
    text: z.string().max(LIMITS.manifestBytes),
    /** The last version published when the editing began, so that two editors can't undo each other. */
    latest: versionNumber.optional(),
    changelog: text(2000).optional(),
    hold: z.boolean().default(false),
  }),
  output: publishedView,
  target: ({ skill, version }) => `${skill}@${version}`,
  async prepare({ skill, version, path, text }, { db, authorize, person }) {
    return prepareEdit(db, person, await authorize(unsafeFindVersion(db, `${skill}@${version}`)), [
      { path, text },
    ]);
  },
  handle: (options, { tx, person, prepared }) => publishEdit(tx, person, prepared, options),
});
