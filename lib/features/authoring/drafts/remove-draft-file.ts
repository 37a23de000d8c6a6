import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { fileHash, filePath } from "./internal/inputs";
import { requireFile, changeFiles, lockEditableDraft, staleFileObstacle } from "./internal/store-files";

export const removeDraftFile = defineMutation({
  name: "drafts.removeFile",
  summary: "Remove a file from a draft, unless it has changed since the caller read its hash.",
  route: "DELETE /drafts/{id}/file",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({ id, path: filePath, hash: fileHash }),
  output: z.object({ digest: z.string() }),
  async handle({ id, path, hash }, context) {
    const { tx, person } = context;
    const draft = await lockEditableDraft(id, context);
    const obstacle = staleFileObstacle(await requireFile(tx, draft, path), hash);
    if (obstacle) throw obstacle;
    const { digest, audit } = await changeFiles(tx, draft, person, { remove: [path] });
    return { result: { digest }, audit };
  },
});
