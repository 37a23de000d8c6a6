import { getStreamAsArrayBuffer, MaxBufferError } from "get-stream";
import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { fileHash, filePath } from "./internal/inputs";
import {
  changeFiles,
  draftTooLarge,
  findFile,
  lockEditableDraft,
  staleFileObstacle,
  toFileRow,
} from "./internal/store-files";
import { findDraft } from "./shared/draft-access";

export const uploadDraftFile = defineMutation({
  name: "drafts.uploadFile",
  summary: "Add a file of any kind to a draft. The request's body is the file.",
  route: "PUT /drafts/{id}/upload",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({
    id,
    path: filePath,
    /** The hash of the file that it replaces, if the draft has one at this path. */
    replaces: fileHash.optional(),
    rawBody: z
      .instanceof(ReadableStream<Uint8Array>, {
        error: issue(msg("file_body_required", "The request body must be the file.")),
      })
      .nullish(),
  }),
  output: z.object({ digest: z.string() }),
  async prepare({ id, rawBody }, { db, authorize, person }) {
    await authorize(findDraft(db, id, person));
    if (!rawBody) return new Uint8Array();
    const bytes = await getStreamAsArrayBuffer(rawBody, { maxBuffer: LIMITS.draftBytes }).catch(
      (error: unknown) => {
        if (error instanceof MaxBufferError) throw draftTooLarge();
        throw new Refusal("bad_request", msg("request_incomplete", "The request was cut off. Try again."));
      },
    );
    return new Uint8Array(bytes);
  },
  async handle({ id, path, replaces }, context) {
    const { tx, person, prepared } = context;
    const draft = await lockEditableDraft(id, context);
    const old = await findFile(tx, id, path);
    const obstacle = old && staleFileObstacle(old, replaces);
    if (obstacle) throw obstacle;
    const { digest, audit } = await changeFiles(tx, draft, person, {
      put: [toFileRow(path, prepared, old?.executable)],
    });
    return { result: { digest }, audit };
  },
});
