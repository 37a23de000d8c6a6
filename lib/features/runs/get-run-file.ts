import { z } from "zod";

import { baseName } from "@/lib/engine/bundle/upload/paths";
import { readBlob } from "@/lib/features/registry/shared/stored-files";
import { Refusal } from "@/lib/platform/errors/errors";
import { download, id } from "@/lib/platform/kernel/inputs";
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
    // Always a download, so that a browser never shows an HTML file that a skill wrote.
    return new File([(await readBlob(db, hash)) as Uint8Array<ArrayBuffer>], baseName(path), {
      type: "application/octet-stream",
    });
  },
});
