import { pick, sumBy } from "es-toolkit";

import { isReadableChangelog } from "@/lib/engine/bundle/read-bundle";
import { filesObstacle } from "@/lib/engine/bundle/upload/files-obstacle";
import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import { parseJson } from "@/lib/platform/json/parse-json";

import { type CheckedBundle, checkSkill, type SentFile } from "./internal/check-skill-task";
import { inThread } from "./internal/in-thread";

export type { CheckedBundle };

export const isLarge = ({ files }: SkillSource) => sumBy(files, ({ size }) => size) > 150_000;

/** Reads and checks a skill: at once, or in the thread if it is large or one of many. */
export async function checkAnySkill(source: SkillSource, isOneOfMany = false): Promise<CheckedBundle> {
  if (!(isOneOfMany || isLarge(source)) || filesObstacle(source.files)) return checkSkill(source);
  const { versionFolder: folder } = source;
  const files = await readAll(source.files);
  const versionFolder = folder && { ...folder, beside: await readAll(folder.beside, isReadableChangelog) };
  const text = await inThread("checkSkill", { ...source, files, versionFolder });
  const bundle = parseJson(text) as unknown as CheckedBundle;
  const contents = new Map(files.map(({ path, bytes }) => [path, bytes]));
  return {
    ...bundle,
    files: bundle.files.map((file) => ({ ...file, bytes: contents.get(file.path)! })),
    written: { ...bundle.written, source },
  };
}

async function readAll(
  files: SourceFile[],
  isNeeded: (file: SourceFile) => boolean = () => true,
): Promise<SentFile[]> {
  const sent: SentFile[] = [];
  for (const source of files) {
    // A folder's file has more than these, and a function can't be sent.
    const file = pick(source, ["path", "size", "executable", "link", "modified", "unreadable"]);
    const bytes = isNeeded(source) ? await source.read() : new Uint8Array();
    // Sending a view would copy all the memory that it is a part of.
    sent.push({ ...file, bytes: bytes.length < bytes.buffer.byteLength ? new Uint8Array(bytes) : bytes });
  }
  return sent;
}
