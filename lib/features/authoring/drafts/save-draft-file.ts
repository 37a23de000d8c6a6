import { z } from "zod";

import { mergeText } from "@/lib/engine/bundle/editing/merge-text";
import { readBlob } from "@/lib/features/registry/shared/blobs";
import { Refusal } from "@/lib/platform/errors/errors";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { filePath, fileText, fileView } from "./internal/inputs";
import {
  changeFiles,
  editableText,
  encodeLike,
  findFile,
  lockEditableDraft,
  toFileRow,
} from "./internal/store-files";

export const saveDraftFile = defineMutation({
  name: "drafts.saveFile",
  summary:
    "Add or change a text file of a draft. With `base`, changes that others have saved since are merged in.",
  route: "PUT /drafts/{id}/file",
  permission: "skills.read",
  tokenScope: "full",
  /** `base` is the text that the editing began from. */
  input: z.object({ id, path: filePath, text: fileText, base: fileText.optional() }),
  /** `text` is the file after the merge, and `digest` is the draft's. */
  output: fileView.extend({ digest: z.string() }),
  async handle({ id, path, text, base }, context) {
    const { tx, person } = context;
    const draft = await lockEditableDraft(id, context);
    const file = await findFile(tx, id, path);
    const stored = file && (file.bytes ?? (await readBlob(tx, file.hash)));
    let merged = text;
    // If someone has removed the file meanwhile, it comes back, so that this edit isn't lost.
    if (stored && base !== undefined) {
      const current = editableText(stored);
      if (current === null)
        throw new Refusal(
          "conflict",
          msg("draft_file_not_text", "{path} is no longer a text file. Copy your text into a new file.", {
            path,
          }),
        );
      merged = mergeText(base, current, text);
    }
    const row = toFileRow(path, encodeLike(stored, merged), file?.executable);
    if (row.size > LIMITS.manifestBytes) throw tooLarge("file", LIMITS.manifestBytes, path);
    const { digest, audit } =
      row.hash === file?.hash
        ? { digest: draft.digest, audit: null }
        : await changeFiles(tx, draft, person, { put: [row] });
    return { result: { path, hash: row.hash, text: merged, digest }, audit };
  },
});
