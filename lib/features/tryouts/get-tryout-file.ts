import { z } from "zod";

import { baseName } from "@/lib/engine/bundle/upload/paths";
import { Refusal } from "@/lib/platform/errors/errors";
import { Download, download, streamOf } from "@/lib/platform/files/download";
import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { findTryout } from "./internal/tryout-access";

export const getTryoutFile = defineQuery({
  name: "tryouts.getFile",
  summary: "Download a file that you sent to a try, or that a script wrote in it.",
  route: "GET /tryouts/{id}/files/{number}",
  permission: "runs.readOwn",
  input: z.object({ id, number: z.string() }),
  output: download,
  async handle({ id, number }, { db, person, authorize }) {
    await authorize(findTryout(db, id, person));
    const file =
      /^\d{1,9}$/.test(number) &&
      (await db.tryoutFile.findFirst({ where: { id: Number(number), message: { tryoutId: id } } }));
    if (!file) throw new Refusal("not_found", msg("run_file_not_found", "The file was not found."));
    // Always a download, so that a browser never shows an HTML file that a script wrote.
    return new Download(baseName(file.name), streamOf(file.bytes));
  },
});
