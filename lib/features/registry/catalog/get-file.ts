import { z } from "zod";

import { readFileText } from "@/lib/engine/bundle/file-text";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";

import { readBlob } from "../shared/blobs";
import { skillId, versionNumber } from "../shared/skill-id";
import { filePath, findReadableFile } from "./internal/find-file";

const PART_LENGTH = LIMITS.manifestBytes;

const fileView = z.object({
  path: z.string(),
  size: z.number(),
  text: z.string().nullable(),
  /** How many parts the text has. Null where there is no text. */
  parts: z.number().nullable(),
  /** Warns that the text shown may differ from what a program would read. */
  warning: messageView.nullable(),
});

export type FileView = z.output<typeof fileView>;

export const getFile = defineQuery({
  name: "files.get",
  summary:
    "Read one file of a version. Its text is null if it is binary, or is larger than 1 MiB and no part is named.",
  route: "GET /skills/{skill}/versions/{version}/file",
  permission: "skills.read",
  input: z.object({
    skill: skillId,
    version: versionNumber,
    path: filePath,
    part: z.coerce.number().int().min(1).optional(),
  }),
  output: fileView,
  target: ({ skill, version, path }) => `${skill}@${version}/${path}`,
  async handle({ part, ...named }, context) {
    const file = await findReadableFile(named, context);
    if (file.size > PART_LENGTH && !part) return { ...file, text: null, parts: null, warning: null };
    const { text, encodingProblem: warning } = readFileText({
      ...file,
      bytes: await readBlob(context.db, file.hash),
    });
    if (text === null) return { ...file, text, parts: null, warning };
    const start = ((part ?? 1) - 1) * PART_LENGTH;
    return {
      ...file,
      text: text.slice(start, start + PART_LENGTH),
      parts: Math.ceil(text.length / PART_LENGTH) || 1,
      warning:
        warning ??
        (text.includes("\uFFFD")
          ? msg("file_bytes_replaced", "Bytes that are not valid UTF-8 are shown as {character}.", {
              character: "\uFFFD",
            })
          : null),
    };
  },
});
