import { z } from "zod";

import { readBlob } from "@/lib/features/registry/shared/blobs";
import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";

import { filePath, fileView } from "./internal/inputs";
import { requireFile, editableText } from "./internal/store-files";
import { findDraft } from "./shared/draft-access";

export const getDraftFile = defineQuery({
  name: "drafts.getFile",
  summary: "Read one file of a draft. Its text is null if it is binary, or is larger than 1 MiB.",
  route: "GET /drafts/{id}/file",
  permission: "skills.read",
  input: z.object({ id, path: filePath }),
  output: fileView,
  async handle({ id, path }, { db, authorize, person }) {
    const { hash, size, bytes } = await requireFile(db, await authorize(findDraft(db, id, person)), path);
    return {
      path,
      hash,
      text: size > LIMITS.manifestBytes ? null : editableText(bytes ?? (await readBlob(db, hash))),
    };
  },
});
