// A link whose name ends in a slash takes a folder, as an archive. One reference then stands for all of its files.

import { sumBy } from "es-toolkit";
import { z } from "zod";

import { mapFiles } from "@/lib/engine/bundle/input/file-inputs";
import { tooManyFiles } from "@/lib/engine/bundle/upload/listing";
import { readBlob } from "@/lib/features/registry/shared/blobs";
import type { Db } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json/json";
import { mayHoldKey } from "@/lib/platform/json/lazy-json";
import { readStored } from "@/lib/platform/json/stored-json";
import type { Person } from "@/lib/platform/kernel/actor";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { findUploads } from "./uploads";

const folderListing = z.array(z.object({ name: z.string(), base64: z.string() }));
export type FolderListing = z.infer<typeof folderListing>;

export const isFolderName = (name: string) => name.endsWith("/");

function isFolderReference(file: Json): file is { name: string; sha256: string } {
  return (
    isObject(file) &&
    typeof file.name === "string" &&
    isFolderName(file.name) &&
    typeof file.sha256 === "string"
  );
}

/** Replaces each uploaded folder in the input with its files. */
export async function withUploadedFolders(
  db: Db,
  requester: Person,
  schema: JsonObject,
  input: JsonObject,
): Promise<JsonObject> {
  if (!mayHoldKey(input, "sha256")) return input;
  const hashes: string[] = [];
  mapFiles(schema, input, (file) => {
    if (isFolderReference(file)) hashes.push(file.sha256);
    return null;
  });
  if (hashes.length === 0) return input;
  const sizes = await findUploads(db, requester, hashes, "folder");
  // The exact limit is checked later. This stops a folder that is listed many times from filling the memory.
  if (sumBy(hashes, (hash) => sizes.get(hash) ?? 0) > 2 * LIMITS.runInputFileBytes)
    throw tooLarge("files", LIMITS.runInputFileBytes);
  const uploads = new Map<string, Uint8Array>();
  for (const hash of sizes.keys()) uploads.set(hash, await readBlob(db, hash));
  let count = 0;
  return mapFiles(schema, input, (file, field) => {
    if (!isFolderReference(file)) return file;
    const stored = uploads.get(file.sha256);
    if (!stored)
      throw invalidInput([
        {
          field,
          message: msg("upload_folder_unknown", "This is not a folder that this token uploaded recently."),
        },
      ]);
    const files = readStored(folderListing, Buffer.from(stored).toString());
    if ((count += files.length) > LIMITS.runFiles) throw tooManyFiles("input", LIMITS.runFiles);
    return files.map(({ name, base64 }) => ({ name: file.name + name, base64 }));
  }) as JsonObject;
}
