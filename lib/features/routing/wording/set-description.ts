import { z } from "zod";

import { readBundle } from "@/lib/engine/bundle/read-bundle";
import { replaceDescription } from "@/lib/engine/bundle/replace-description";
import { prepareEdit, publishEdit } from "@/lib/features/registry/publishing/shared/edits";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId, versionNumber } from "@/lib/features/registry/shared/skill-id";
import { publishedView } from "@/lib/features/registry/shared/skill-view";
import { listStoredFiles } from "@/lib/features/registry/shared/stored-files";
import { Refusal } from "@/lib/platform/errors/errors";
import { translatorOf } from "@/lib/platform/kernel/actor";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg, phrase } from "@/lib/platform/messages/message";

import { newDescription } from "./try-wording";

export const setDescription = defineMutation({
  name: "wording.set",
  summary:
    "Publish a new version that differs from the one named, which must be the live one or the latest, only by its description.",
  route: "POST /skills/{skill}/versions/{version}/description",
  permission: "skills.publish",
  input: z.object({
    skill: skillId,
    version: versionNumber,
    description: newDescription,
    modelWritten: z.boolean().default(false),
  }),
  output: publishedView,
  target: ({ skill, version }) => `${skill}@${version}`,
  async prepare({ skill, version, description }, { db, authorize, person }) {
    const base = await authorize(unsafeFindVersion(db, `${skill}@${version}`));
    const current = await readBundle({
      path: ".",
      folderName: base.name,
      files: await listStoredFiles(db, base.id),
    });
    const edit = await prepareEdit(db, person, base, replaceDescription(current, description));
    if (edit.bundle.description !== description)
      throw new Refusal(
        "conflict",
        msg(
          "description_not_replaceable",
          "The description is in a format that can't be updated automatically. Edit the skill's file instead.",
        ),
      );
    return edit;
  },
  handle: ({ modelWritten }, { tx, person, prepared }) =>
    publishEdit(tx, person, prepared, {
      // A changelog is its publisher's own text, so it is written in their language.
      changelog: translatorOf(person)(
        modelWritten
          ? phrase("Updated the description with a model's suggestion.")
          : phrase("Updated the description."),
      ),
      mayReviseLive: true,
      hold: false,
    }),
});
