import { Refusal } from "@/lib/platform/errors/errors";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { formatCount } from "@/lib/platform/text/format";

import { invalidSkill } from "../invalid-skill";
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
    if (++this.#entries > LIMITS.uploadFiles) throw tooManyFiles(this.name, LIMITS.uploadFiles);
  }
}

export function tooManyFiles(what: string, limit: number): Refusal {
  return new Refusal("too_large", `${what} has more than ${formatCount(limit)} files, which is the limit.`);
}

/** Normalizes an entry's path. Windows PowerShell writes backslashes, and macOS separates letters from their accents. */
export function entryPath(archive: string, written: string): string {
  const refuse = (cause: string) =>
    invalidSkill(`${archive}: ${JSON.stringify(written.slice(0, 200))} ${cause}`);
  if (written.length > MAX_PATH_LENGTH) throw refuse("is too long: a path may have 1,024 characters.");
  const slashed = written.replaceAll("\\", "/").normalize();
  const path = slashed.split("/").includes("..") ? null : resolveFrom(".", slashed);
  if (path === null) throw refuse("points outside the archive's own folders.");
  return path;
}

export const INSTRUCTIONS_FILE = /^skill\.md$/i;
export const MANIFEST_FILE = /^skill\.(ya?ml|json)$/i;

export function isSkillFile(name: string): boolean {
  return INSTRUCTIONS_FILE.test(name) || MANIFEST_FILE.test(name);
}
