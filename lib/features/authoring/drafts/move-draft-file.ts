import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { filePath } from "./internal/inputs";
import {
  requireFile,
  changeFiles,
  findFile,
  lockEditableDraft,
  staleFileObstacle,
  toFileRow,
} from "./internal/store-files";

export const moveDraftFile = defineMutation({
  name: "drafts.moveFile",
  summary: "Give a draft's file its path. Its own path keeps a file that a merge left in doubt.",
  route: "PATCH /drafts/{id}/file",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({ id, path: filePath, to: filePath }),
  output: z.object({ digest: z.string() }),
  async handle({ id, path, to }, context) {
    const { tx, person } = context;
    const draft = await lockEditableDraft(id, context);
    const file = await requireFile(tx, draft, path);
    const other = to !== path && (await findFile(tx, id, to));
    if (other) throw staleFileObstacle(other, undefined);
    // Only conflict markers in its text outlast this.
    const moved = file.bytes
      ? toFileRow(to, file.bytes, file.executable)
      : { ...file, path: to, hasConflict: false };
    const { digest, audit } = await changeFiles(tx, draft, person, { remove: [path], put: [moved] });
    return { result: { digest }, audit };
  },
});
