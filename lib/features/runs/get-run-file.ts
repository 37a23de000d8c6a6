import { z } from "zod";

import { baseName } from "@/lib/engine/bundle/upload/paths";
import { openBlob } from "@/lib/features/registry/shared/blobs";
import { Refusal } from "@/lib/platform/errors/errors";
import { Download, download } from "@/lib/platform/files/download";
import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { prunedSentence } from "./internal/run-notice";
import { auditRunRead, findRun } from "./shared/run-access";

export const getRunFile = defineQuery({
  name: "runs.getFile",
  summary: "Download one of a run's artifacts, attachments or input files.",
  route: "GET /runs/{id}/files/{number}",
  permission: "runs.readOwn",
  input: z.object({ id, number: z.string() }),
  output: download,
  async handle({ id, number }, { db, authorize, person }) {
    const run = await authorize(findRun(db, id, person));
    if (run.prunedAt) throw new Refusal("not_found", prunedSentence(run.prunedAt));
    await auditRunRead(db, person, run);
    const found = run.files.find((file) => String(file.id) === number);
    const { path, hash } = await authorize(
      found ? { ...run, ...found } : null,
      msg("run_file_not_found", "The file was not found."),
    );
    return new Download(baseName(path), await openBlob(db, hash));
  },
});
