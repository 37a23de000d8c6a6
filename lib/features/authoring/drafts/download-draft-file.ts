import { z } from "zod";

import { imageTypeOf } from "@/lib/engine/bundle/image-type";
import { baseName } from "@/lib/engine/bundle/upload/paths";
import { openBlob } from "@/lib/features/registry/shared/blobs";
import { Download, download, streamOf } from "@/lib/platform/files/download";
import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { filePath } from "./internal/inputs";
import { requireFile } from "./internal/store-files";
import { findDraft } from "./shared/draft-access";

export const downloadDraftFile = defineQuery({
  name: "drafts.downloadFile",
  summary: "Download one file of a draft.",
  route: "GET /drafts/{id}/download",
  permission: "skills.read",
  input: z.object({ id, path: filePath }),
  output: download,
  async handle({ id, path }, { db, authorize, person }) {
    const { bytes, hash } = await requireFile(db, await authorize(findDraft(db, id, person)), path);
    return new Download(
      baseName(path),
      bytes ? streamOf(bytes) : await openBlob(db, hash),
      imageTypeOf(path),
    );
  },
});
