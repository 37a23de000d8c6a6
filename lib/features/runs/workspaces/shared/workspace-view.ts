import { sumBy } from "es-toolkit";
import { z } from "zod";

import { isFolderEntry } from "@/lib/engine/sandbox/workspace/lay-over";

import { fileView } from "../../shared/run-view";
import type { StoredWorkspaceFile } from "./workspace-files";

export const workspaceContentView = z.object({
  digest: z.string(),
  /** Of all the files together. */
  size: z.number(),
  files: z.array(
    fileView.extend({
      /** The skill whose run wrote the file, or was given it. */
      skill: z.string(),
    }),
  ),
});

/** `route` is where the files are served, by number. Empty folders are not listed. */
export function toContentView(
  digest: string,
  rows: StoredWorkspaceFile[],
  route: string,
): z.output<typeof workspaceContentView> {
  const files = rows.filter((row) => !isFolderEntry(row));
  return {
    digest,
    size: sumBy(files, ({ size }) => size),
    files: files.map(({ id, path, size, hash, writer }) => ({
      name: path,
      size,
      sha256: hash,
      skill: writer.split(" ")[0]!,
      url: `/api/v1${route}/files/${id}`,
    })),
  };
}
