import type { Message } from "@/lib/platform/messages/message";
import { lineAt } from "@/lib/platform/text/text";

import type { FileText } from "../file-text";
import type { Bundle, ParsedFile } from "../read-bundle";
import type { Finding } from "./finding";
import type { RuleName } from "./rules";

const MAX_QUOTED_LENGTH = 100;
/** More findings for one rule in one file would tell the author nothing new. */
const MAX_MATCHES = 10;

export interface TextFile {
  path: string;
  text: string;
  kind: FileText["kind"];
}

/** What a check reports for a match. `evidence` is any flagged text beyond the matched lines. */
export type MatchResult = [rule: RuleName, message: Message, evidence?: string] | null;

export type Place = Pick<Finding, "file" | "line">;

export const wholeFile = (file: string): Place => ({ file, line: null });

/** One finding, or none if there is no message. Write the condition as `isWrong && msg(…)`. */
export function report(rule: RuleName, place: Place, message: Message | false | null | undefined): Finding[] {
  return message ? [{ rule, ...place, message }] : [];
}

export function anyPattern(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "gim");
}

export function isCode({ kind }: TextFile): boolean {
  return kind !== "prose" && kind !== "data";
}

/** Text to quote in a finding: one line, of limited length. */
export function excerpt(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH)}…` : line;
}

/** Text that may be a credential: a URL's user info, a very long word, or a password's value. */
const CREDENTIAL = /(?<=\/\/)[^\s/@]+(?=@)|[\w+=-]{24,}|(?<=pass(?:word|wd)?["']? ?[:=] ?["']?)[^\s"',)]+/gi;

/** An excerpt with possible credentials removed, because findings are printed in CI logs. */
export function codeExcerpt(code: string): string {
  return excerpt(code.replace(CREDENTIAL, "…"));
}

/** The text before an offset on the same line, up to 200 characters. */
export function lineBefore(text: string, offset: number): string {
  return text
    .slice(Math.max(0, offset - 200), offset)
    .split("\n")
    .at(-1)!;
}

/** A finding for each match for which `judge` returns a result. */
export function findMatches(
  file: TextFile,
  pattern: RegExp,
  judge: (match: RegExpExecArray) => MatchResult,
): Finding[] {
  const findings: Finding[] = [];
  for (const match of file.text.matchAll(pattern))
    addFinding(findings, file, [match.index, match.index + match[0].length], judge(match));
  return findings;
}

export function addFinding(
  findings: Finding[],
  { path, text }: TextFile,
  [start, end]: readonly [number, number],
  result: MatchResult,
): void {
  if (!result) return;
  const [rule, message, evidence] = result;
  // Counted for each rule, so that many mild findings can't hide a severe one.
  const earlier = findings.filter((each) => each.rule === rule);
  if (earlier.length >= MAX_MATCHES) {
    // The last finding also covers the hidden ones, so it stays accepted only while the whole file is unchanged.
    earlier.at(-1)!.evidence = text;
    return;
  }
  const lineEnd = text.indexOf("\n", end);
  const lines = text.slice(text.lastIndexOf("\n", start) + 1, lineEnd < 0 ? undefined : lineEnd);
  findings.push({
    rule,
    file: path,
    line: lineAt(text, start),
    message,
    evidence: lines + (evidence ?? ""),
  });
}

/** Where a field is written or, if neither file has it, the file where it belongs. */
export function locateField({ written }: Bundle, field: string): Place {
  const files = [written.manifest, written.skillMd].filter((file) => file !== null);
  const file = files.find(({ values }) => field in values) ?? files[0]!;
  return locateFieldIn(file, field);
}

export function locateFieldIn({ path, text }: Pick<ParsedFile, "path" | "text">, field: string): Place {
  const name = field.slice(0, 100).replace(/[^\p{L}\p{N}_-]/gu, ".");
  const offset = text.search(new RegExp(`${name}(?<![^\\s{,"'\`]${name})["'\`]? ?[:：]`, "i"));
  return { file: path, line: offset < 0 ? null : lineAt(text, offset) };
}
