import path from "node:path";

import { nameOfLocation } from "@/lib/engine/bundle/git/location";
import { fetchSnapshot, readRemoteRef, type Snapshot } from "@/lib/engine/bundle/git/repository";
import { listFolder } from "@/lib/engine/bundle/upload/folder";
import { digestOf } from "@/lib/platform/digest";
import { decrypt } from "@/lib/platform/encryption/encryption";
import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";
import type { TempFolder } from "@/lib/platform/temp-folder";

import { serverAccess } from "../shared/server-access";
import type { StoredSource } from "../shared/source-view";

interface Upstream {
  name: string;
  fingerprint: string;
  /** Does the slow part. A folder gives only `files`, since it has no commits. */
  fetch: () => Promise<Pick<Snapshot, "files"> & Partial<Snapshot>>;
}

export async function readUpstream(
  source: StoredSource,
  scratch: TempFolder,
  signal: AbortSignal,
): Promise<Upstream> {
  if (source.kind === "folder") {
    const files = await listFolder(source.location).catch((error: NodeJS.ErrnoException) => {
      throw error instanceof Refusal
        ? error
        : new Refusal(
            "unavailable",
            msg("source_folder_unreadable", "The folder {folder} can't be read ({code}).", {
              folder: source.location,
              code: String(error.code),
            }),
          );
    });
    const fingerprint = digestOf(files.map((file) => [file.path, file.size, file.modified ?? null]));
    return { name: path.basename(source.location), fingerprint, fetch: async () => ({ files }) };
  }
  const access = await serverAccess(
    source.location,
    source.token && (await decrypt(source.token, source.id)),
    scratch.folder,
  );
  const location = { url: access.url, ref: source.ref, path: source.path };
  const options = { access, scratch, signal, since: source.commit };
  return {
    name: nameOfLocation(location),
    fingerprint: digestOf(await readRemoteRef(location, options)),
    fetch: () => fetchSnapshot(location, options),
  };
}
