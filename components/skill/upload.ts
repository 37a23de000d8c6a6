import type { FileWithPath } from "file-selector";

import { messageOf } from "@/lib/base/errors";
import { LIMITS, tooLarge } from "@/lib/base/limits";
import type { Problem } from "@/lib/base/problem";
import type { UploadResult } from "@/lib/registry/publish-upload";

export interface Progress {
  label: string;
  /** From 0 to 1; absent while there is no telling. */
  share?: number;
}

interface Options {
  namespace: string;
  hold: boolean;
  onProgress: (progress: Progress) => void;
}

const pathOf = (file: FileWithPath) => (file.relativePath ?? file.name).replace(/^\.?\//, "");

/** Publishes what was dropped: archives one by one, or folders and loose files as one archive. */
export async function uploadFiles(files: FileWithPath[], options: Options): Promise<UploadResult[]> {
  const isArchive = (file: FileWithPath) => !pathOf(file).includes("/") && /\.(zip|skill)$/i.test(file.name);
  const others = files.filter((file) => !isArchive(file));
  const uploads = files
    .filter(isArchive)
    .map((file) => ({ name: file.name, archive: async (): Promise<Blob> => file }));
  if (others[0]) {
    const name = pathOf(others[0]).split("/")[0]!;
    uploads.push({ name, archive: () => pack(others, name) });
  }

  const results: UploadResult[][] = [];
  for (const { name, archive } of uploads) {
    options.onProgress({ label: `Reading ${name}` });
    const sent = archive().then((packed) => send(packed, name, options));
    results.push(await sent.catch((error: unknown) => [{ path: name, error: messageOf(error) }]));
  }
  return results.flat();
}

async function pack(files: FileWithPath[], name: string): Promise<Blob> {
  const { packSkills } = await import("@/lib/bundle/zip");
  // A browser doesn't say which files are executable.
  const sources = files.map((file) => ({
    path: pathOf(file),
    size: file.size,
    executable: false,
    read: async () => new Uint8Array(await file.arrayBuffer()),
  }));
  return packSkills(sources, name);
}

/** To the REST route rather than a server action, which would report no progress and buffer before it authorizes. */
function send(
  archive: Blob,
  filename: string,
  { namespace, hold, onProgress }: Options,
): Promise<UploadResult[]> {
  if (archive.size > LIMITS.uploadBytes) throw tooLarge(filename, LIMITS.uploadBytes);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(
      "POST",
      `/api/v1/skills?${new URLSearchParams({ namespace, hold: String(hold), filename }).toString()}`,
    );
    request.setRequestHeader("content-type", "application/zip");
    request.responseType = "json";
    request.upload.addEventListener("progress", ({ loaded, total }) => {
      onProgress(
        loaded < total
          ? { label: `Sending ${filename}`, share: loaded / total }
          : { label: `Publishing ${filename}` },
      );
    });
    request.addEventListener("loadend", () => {
      const answer = request.response as { items: UploadResult[] } | Problem | null;
      if (answer && "items" in answer) resolve(answer.items);
      else
        reject(new Error(answer?.detail ?? "The server didn't answer. Check your connection and try again."));
    });
    request.send(archive);
  });
}
