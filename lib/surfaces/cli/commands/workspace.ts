import fs from "node:fs";
import path from "node:path";
import type { Readable } from "node:stream";

import type { WorkspaceView } from "@/lib/features/runs/workspaces/list-workspaces";
import { formatBytes } from "@/lib/platform/limits";

import { type Api, connect } from "../api";
import { print, showProgress } from "../output";
import { plural, refuse } from "../wording";

interface WorkspaceOptions {
  namespace?: string;
  download?: string;
  empty?: boolean;
}

export async function workspace(
  task: string,
  { namespace = "", download, empty }: WorkspaceOptions,
): Promise<void> {
  const api = connect();
  const route = `/tasks/${encodeURIComponent(task)}/workspace?namespace=${encodeURIComponent(namespace)}`;
  if (empty) {
    const { deleted } = await api<{ deleted: number }>(`DELETE ${route}`);
    return print({ deleted }, `Deleted ${plural(deleted, "file")}.`);
  }
  const { items } = await api<{ items: WorkspaceView[] }>(`GET ${route}`);
  if (!download)
    return print(items, items.map(describeWorkspace).join("\n\n") || "This task has no workspace.");

  const [only, other] = items;
  if (!only) throw refuse("not_found", "This task has no workspace.");
  if (other)
    throw refuse(
      "invalid_input",
      "This task has workspaces in several namespaces. Choose one with --namespace.",
    );
  await saveFiles(api, only, download);
  print(
    { folder: download, files: only.files.length },
    `Saved ${plural(only.files.length, "file")} in ${download}.`,
  );
}

function describeWorkspace({ namespace, size, files }: WorkspaceView): string {
  return [
    `${namespace}: ${plural(files.length, "file")}, ${formatBytes(size)}`,
    ...files.map((file) => `${formatBytes(file.size).padStart(9)}  ${file.name}`),
  ].join("\n");
}

/** Skills chose the names, so no file may replace one of the user's, or land outside the folder. */
async function saveFiles(api: Api, { files }: WorkspaceView, folder: string): Promise<void> {
  const found = fs.statSync(folder, { throwIfNoEntry: false });
  if (found && (!found.isDirectory() || fs.readdirSync(folder).length > 0))
    throw refuse("conflict", `${folder} is not an empty folder, so nothing was saved.`);
  fs.mkdirSync(folder, { recursive: true });
  for (const [index, { name, url }] of files.entries()) {
    const location = path.join(folder, name);
    if (path.relative(folder, location).split(path.sep)[0] === "..")
      throw refuse("invalid_input", `${name} can't be saved inside ${folder}.`);
    const response = await api<Readable>(`GET ${url.replace("/api/v1", "")}`, { isDownload: true });
    fs.mkdirSync(path.dirname(location), { recursive: true });
    await fs.promises.writeFile(location, response);
    showProgress("Saving", index + 1, files.length);
  }
}
