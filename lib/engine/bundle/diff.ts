import { structuredPatch } from "diff";

import { LIMITS } from "@/lib/platform/limits";
import { type Message, msg, sentences } from "@/lib/platform/messages/message";

import { readFileText, withUnixLineEnds } from "./file-text";
import type { SourceFile } from "./upload/source-file";

// Past these limits, a file is listed with a note instead of its lines.
const MAX_LINES = 5000;
const MAX_CHARACTERS = 1_000_000;
const MAX_MS = 2000;

type HashedFile = SourceFile & { hash: string };

export interface FileChange {
  path: string;
  change: "added" | "removed" | "changed";
  /** Each line starts with "+", "-" or a space. */
  hunks: { oldStart: number; newStart: number; lines: string[] }[];
  /** A change that the hunks can't show, or why there are none. */
  note: Message | null;
}

export async function diffFiles(before: HashedFile[], after: HashedFile[]): Promise<FileChange[]> {
  const [old, current] = [before, after].map((files) => new Map(files.map((file) => [file.path, file])));
  const budget = { lines: MAX_LINES, characters: MAX_CHARACTERS, until: Date.now() + MAX_MS };

  async function compare(
    from: HashedFile | undefined,
    to: HashedFile | undefined,
  ): Promise<FileChange["hunks"] | Message> {
    const tooLong = msg(
      "diff_too_long",
      "This change is too large to show. Open the file in the version's files instead.",
    );
    if (Math.max(from?.size ?? 0, to?.size ?? 0) > LIMITS.manifestBytes || Date.now() > budget.until)
      return tooLong;
    const [oldText, newText] = await Promise.all([from, to].map(async (file) => (file ? textOf(file) : "")));
    if (typeof oldText !== "string" || typeof newText !== "string")
      return msg("diff_binary", "This is not a text file.");
    const hunks = structuredPatch("", "", oldText, newText, "", "", { context: 3, timeout: 500 })?.hunks;
    const lines = hunks?.flatMap((hunk) => hunk.lines) ?? [];
    const characters = lines.reduce((sum, line) => sum + line.length, 0);
    if (!hunks || lines.length > budget.lines || characters > budget.characters) return tooLong;
    budget.lines -= lines.length;
    budget.characters -= characters;
    if (hunks.length === 0)
      return from && to
        ? msg("diff_encoding_only", "Only the line endings or encoding changed.")
        : msg("diff_empty", "The file is empty.");
    return hunks.map(({ oldStart, newStart, lines }) => ({
      oldStart,
      newStart,
      lines: lines.filter((line) => !line.startsWith("\\")),
    }));
  }

  const changes: FileChange[] = [];
  for (const path of [...new Set([...old!.keys(), ...current!.keys()])].toSorted()) {
    const [from, to] = [old!.get(path), current!.get(path)];
    if (from?.hash === to?.hash && from?.executable === to?.executable) continue;
    const compared = from?.hash === to?.hash ? [] : await compare(from, to);
    const mode =
      to &&
      to.executable !== (from?.executable ?? false) &&
      (to.executable
        ? msg("diff_executable", "The file is now executable.")
        : msg("diff_not_executable", "The file is no longer executable."));
    changes.push({
      path,
      change: from && to ? "changed" : to ? "added" : "removed",
      hunks: Array.isArray(compared) ? compared : [],
      note: Array.isArray(compared) ? mode || null : sentences(compared, mode),
    });
  }
  return changes;
}

async function textOf(file: SourceFile): Promise<string | null> {
  const { text, kind } = readFileText({ ...file, bytes: await file.read() });
  return text && withUnixLineEnds(text, kind);
}
