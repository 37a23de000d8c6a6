import { z } from "zod";

import { resolveFrom } from "@/lib/engine/bundle/upload/paths";
import { isIgnoredPath } from "@/lib/engine/bundle/upload/source-file";
import { issue } from "@/lib/platform/errors/zod-errors";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

const isStorable = z.refine<string>(
  (value) => !/[\0\p{Cs}]/u.test(value),
  issue(msg("field_bad_character", "Contains a character that is not valid text.")),
);

export const filePath = z
  .string()
  .min(1)
  .max(1024)
  .check(isStorable)
  .refine(
    (path) => path !== "." && resolveFrom(".", path) === path,
    issue(msg("draft_path_invalid", "Must be a path inside the skill, such as references/guide.md.")),
  )
  .refine(
    (path) => !isIgnoredPath(path),
    issue(
      msg(
        "draft_path_ignored",
        "A skill can't include this file. Files such as .env and .git are never published.",
      ),
    ),
  );

export const fileText = z
  .string()
  .max(LIMITS.manifestBytes)
  .check(isStorable)
  .overwrite((text) => text.replace(/\r\n?/g, "\n"));

export const fileHash = z.string().max(100);

/** `text` is null for a file that is binary, or too large to edit. */
export const fileView = z.object({ path: z.string(), hash: z.string(), text: z.string().nullable() });
