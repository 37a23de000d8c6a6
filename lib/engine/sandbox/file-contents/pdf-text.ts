// Reads the strings in PDF syntax, and turns a font's codes into text. Each character of a string stands for one byte.

import type { UnpackBudget } from "./unpack-budget";

/** What a string, an escape and a font's code count for in the budget. Each takes far more time than its bytes. */
const [STRING_BYTES, ESCAPE_BYTES, CODE_BYTES] = [40, 20, 100];
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

export interface FontTable {
  codeBytes: number;
  characters: Map<number, string>;
}

const fromHex = (hex: string) => Buffer.from(hex.replace(/\s/g, ""), "hex");

/** The strings of an array are joined, since that is how a word with kerning is written: `[(W) 80 (ord)] TJ`. */
export function readStrings(source: string, budget: UnpackBudget): string[] {
  const strings: string[] = [];
  const token = /[([\]]|<([\da-f\s]*)>/gi;
  let [isInArray, continuesLast] = [false, false];
  for (let found = token.exec(source); found; found = token.exec(source)) {
    budget.spend(STRING_BYTES);
    if (found[0] === "[" || found[0] === "]") {
      [isInArray, continuesLast] = [found[0] === "[", false];
      continue;
    }
    const start = token.lastIndex;
    if (found[0] === "(") token.lastIndex = endOfLiteral(source, start) + 1;
    const text =
      found[0] === "("
        ? unescapeLiteral(source.slice(start, token.lastIndex - 1), budget)
        : fromHex(found[1]!).toString("latin1");
    strings.push(continuesLast ? strings.pop()! + text : text);
    continuesLast = isInArray;
  }
  return strings;
}

/** A literal string may hold brackets that are balanced or escaped. */
function endOfLiteral(source: string, start: number): number {
  let depth = 1;
  for (let at = start; at < source.length; at++) {
    if (source[at] === "\\") at++;
    else if (source[at] === "(") depth++;
    else if (source[at] === ")" && --depth === 0) return at;
  }
  return source.length;
}

function unescapeLiteral(text: string, budget: UnpackBudget): string {
  for (let at = text.indexOf("\\"); at >= 0; at = text.indexOf("\\", at + 1)) budget.spend(ESCAPE_BYTES);
  return text.replace(/\\(?:([0-7]{1,3})|\r\n?|\n|(.))/g, (_, octal?: string, character: string = "") =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8) & 0xff) : (ESCAPES[character] ?? character),
  );
}

/** Reads a ToUnicode table. Its entries are `<code> <text>`, `<first> <last> <text>` or `<first> <last> [<text> …]`. */
export function readFontTable(source: string, budget: UnpackBudget): FontTable {
  budget.spend(source.length * 4);
  const table: FontTable = { codeBytes: 1, characters: new Map() };
  for (const section of source.split("beginbf").slice(1)) {
    const entry = section.startsWith("char")
      ? /<([\da-f]{2,4})>\s*()<([\w\s]*)>/gi
      : /<([\da-f]{2,4})>\s*<([\da-f]{2,4})>\s*(?:<([\w\s]*)>|\[([\w\s<>]*)\])/gi;
    for (const [, from = "", to, start = "", list] of section.split("endbf", 1)[0]!.matchAll(entry)) {
      const [first, last] = [Number.parseInt(from, 16), Number.parseInt(to || from, 16)];
      const listed = list?.match(/(?<=<)[\w\s]*/g);
      table.codeBytes = from.length > 2 ? 2 : 1;
      budget.spend((Math.max(last - first, 0) + 1) * CODE_BYTES);
      for (let code = first; code <= last; code++)
        table.characters.set(
          code,
          listed ? toText(listed[code - first] ?? "", 0) : toText(start, code - first),
        );
    }
  }
  return table;
}

/** From UTF-16 in hex, with `offset` added to the last unit. A ligature becomes its letters. */
function toText(hex: string, offset: number): string {
  const units = (hex.slice(0, 32).match(/\w{1,4}/g) ?? []).map((unit) => Number.parseInt(unit, 16));
  const text = String.fromCharCode(...units.slice(0, -1), (units.at(-1) ?? 0) + offset);
  return /[\uFB00-\uFB06]/.test(text) ? text.normalize("NFKC") : text;
}

export function decodeWithFont(
  strings: string[],
  { codeBytes, characters }: FontTable,
  budget: UnpackBudget,
): string[] {
  budget.spend(strings.reduce((sum, codes) => sum + codes.length + 1, 0) * 2);
  return strings.map((codes) => {
    const text: string[] = [];
    for (let at = 0; at + codeBytes <= codes.length; at += codeBytes) {
      const code =
        codeBytes === 1 ? codes.charCodeAt(at) : codes.charCodeAt(at) * 256 + codes.charCodeAt(at + 1);
      text.push(characters.get(code) ?? " ");
    }
    return text.join("");
  });
}
