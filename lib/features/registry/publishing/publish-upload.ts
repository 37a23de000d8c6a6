import { z } from "zod";

import { listArchive, receiveArchive } from "@/lib/engine/bundle/upload/archive";
import { issue } from "@/lib/platform/errors/zod-errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineBatch } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";
import { withTempFolder } from "@/lib/platform/temp-folder";

import { publishFiles, uploadOptions, uploadResults } from "./shared/publish-all";

export const publishUpload = defineBatch({
  name: "skills.upload",
  summary: "Publish each skill in a zip or a tar.gz. One that is refused doesn't stop the others.",
  route: "POST /skills",
  permission: "skills.publish",
  input: z.object({
    ...uploadOptions,
    filename: text(255).min(1).default("upload.zip"),
    /** The commit that the files came from, according to the uploader. */
    commit: z
      .string()
      .regex(/^[\da-f]{40,64}$/, issue(msg("commit_id_invalid", "Must be a full commit ID.")))
      .optional(),
    authors: text(5000).toLowerCase().optional(),
    archive: z.instanceof(ReadableStream<Uint8Array>, {
      error: issue(msg("archive_body_required", "The request body must be a zip or tar.gz archive.")),
    }),
  }),
  output: uploadResults,
  target: (input) => input.namespace,
  async handle(
    { filename: name, archive, namespace, authors, ...options },
    { actor, authorizeNamespace, report },
  ) {
    await authorizeNamespace(namespace);
    return withTempFolder(async (tempFolder) => {
      const files = await listArchive(await receiveArchive(archive, name, tempFolder), name, tempFolder);
      const optionsFor = () => ({ ...options, authorEmails: authors?.split(",") });
      return publishFiles(files, { actor, namespace, name, optionsFor, report });
    });
  },
});
