import { Refusal } from "@/lib/platform/errors/errors";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";

import { invalidSkill, problemIn } from "../invalid-skill";
import { resolveFrom } from "./paths";

const MAX_PATH_LENGTH = 1024;

/** Counts an upload's entries and bytes, and throws as soon as either exceeds its limit. */
export class UploadCounter {
  #entries = 0;
  #bytes = 0;

  constructor(private readonly name: string) {}

  add(size: number): void {
    this.#bytes += size;
    if (this.#bytes > LIMITS.uploadUnpackedBytes)
      throw tooLarge("unpacked", LIMITS.uploadUnpackedBytes, this.name);
    if (++this.#entries > LIMITS.uploadFiles) throw tooManyFiles("upload", LIMITS.uploadFiles, this.name);
  }
}

/** `name` is the upload's. */
export function tooManyFiles(what: "skill" | "input" | "folder" | "upload", max: number, name = ""): Refusal {
  return new Refusal(
    "too_large",
    msg(
      "too_many_files",
      "{what, select, skill {The skill has} input {The input has} folder {The folder has} other {{name} has}} more than the limit of {max, number} files.",
      { what, name, max },
    ),
  );
}

/** Normalizes an entry's path. Windows PowerShell writes backslashes, and macOS separates letters from their accents. */
export function entryPath(archive: string, written: string): string {
  const refuse = (problem: Message) =>
    invalidSkill(problemIn(archive, problemIn(JSON.stringify(written.slice(0, 200)), problem)));
  if (written.length > MAX_PATH_LENGTH)
    throw refuse(
      msg("archive_path_too_long", "The path is longer than the limit of {max, number} characters.", {
        max: MAX_PATH_LENGTH,
      }),
    );
  const slashed = written.replaceAll("\\", "/").normalize();
  const path = slashed.split("/").includes("..") ? null : resolveFrom(".", slashed);
  if (path === null) throw refuse(msg("archive_path_outside", "The path points outside the archive."));
  return path;
}

export const INSTRUCTIONS_FILE = /^skill\.md$/i;
export const MANIFEST_FILE = /^skill\.(ya?ml|json)$/i;

export function isSkillFile(name: string): boolean {
  return INSTRUCTIONS_FILE.test(name) || MANIFEST_FILE.test(name);
}
