import { attempt } from "es-toolkit";

import { sha256 } from "@/lib/platform/digest";
import { invalidInput } from "@/lib/platform/errors/errors";
import { isObject, type JsonObject } from "@/lib/platform/json/json";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";

import { tooManyFiles } from "../upload/listing";
import { type FileReference, mapFiles } from "./file-inputs";

const MAX_PATH_BYTES = 1024;

export const NOT_A_FILE = msg(
  "input_not_a_file",
  "Must be a file: an object with name and base64, or an artifact from a run.",
);

/** Replaces each sent file with a reference. `files` has the references by field, and `contents` the new bytes by hash. */
export function receiveFiles(
  schema: JsonObject,
  given: JsonObject,
  onRenamed: (field: string, sentName: string) => void,
): { input: JsonObject; files: Map<string, FileReference>; contents: Map<string, Uint8Array> } {
  const contents = new Map<string, Uint8Array>();
  const files = new Map<string, FileReference>();
  let [count, total] = [0, 0];
  const input = mapFiles(schema, given, (file, field): FileReference => {
    const refuse = (message: Message) => invalidInput([{ field, message }]);
    if (Array.isArray(file))
      throw refuse(msg("input_not_one_file", "Must be a single file, not a folder or a list of files."));
    const { name, base64, size, sha256: hash } = isObject(file) ? file : ({} as JsonObject);
    const isStored =
      typeof hash === "string" &&
      /^[\da-f]{64}$/.test(hash) &&
      Number.isSafeInteger(size) &&
      Number(size) >= 0;
    if (typeof name !== "string" || (typeof base64 !== "string" && !isStored)) throw refuse(NOT_A_FILE);
    const bytes = typeof base64 === "string" ? fromBase64(base64) : undefined;
    if (bytes === null)
      throw refuse(msg("input_invalid_base64", "The file's base64 content can't be decoded."));
    const ownName = toRelativePath(name);
    if (!ownName) throw refuse(msg("input_invalid_file_name", "The file name is not valid."));
    if (ownName !== name) onRenamed(field, name);

    const reference = bytes
      ? { name: ownName, size: bytes.length, sha256: sha256(bytes) }
      : { name: ownName, size: Number(size), sha256: hash as string };
    if ((total += reference.size) > LIMITS.runInputFileBytes)
      throw tooLarge("files", LIMITS.runInputFileBytes);
    if (++count > LIMITS.runFiles) throw tooManyFiles("input", LIMITS.runFiles);
    if (bytes) contents.set(reference.sha256, bytes);
    files.set(field, reference);
    return reference;
  });
  return { input: input as JsonObject, files, contents };
}

/** Keeps a name's folders, unless the path leaves the working folder, as one from a browser may. */
export function toRelativePath(name: string): string | null {
  const written = name.normalize().split(/[/\\]/);
  const escapesFolder = /^([a-z]:)?$/i.test(written[0]!) || written.includes("..");
  const folders = escapesFolder ? [] : written.slice(0, -1).filter((part) => part !== "" && part !== ".");
  // `placeFiles` reserves the `.input-N` folders, and an artifact's name may include one.
  const parts = [...folders.filter((part) => !/^\.input-\d+$/.test(part)), written.at(-1)!];
  const isInvalidName = (part: string) =>
    /^(\.{0,2}|\.input-\d+)$|[\p{Cc}\p{Cs}]/u.test(part) || Buffer.byteLength(part) > 255;
  return parts.some(isInvalidName) || Buffer.byteLength(parts.join("/")) > MAX_PATH_BYTES
    ? null
    : parts.join("/");
}

/** Buffer.from would silently skip invalid characters and return the wrong bytes. */
function fromBase64(text: string): Uint8Array | null {
  const [, bytes] = attempt(() => Buffer.from(atob(text), "latin1"));
  return bytes;
}
