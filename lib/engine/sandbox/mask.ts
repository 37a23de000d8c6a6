import type { Content } from "@/lib/platform/files/content";
import { isObject, type Json, objectFrom } from "@/lib/platform/json/json";
import { mapValues, type Message } from "@/lib/platform/messages/message";

import type { FileSearch, SearchResult } from "./file-contents/file-search";

/** The longest escaped form of one character, such as an emoji in a URL. */
const MAX_ESCAPE_LENGTH = 12;
/** Long secrets are matched in pieces, because one pattern would be too large to compile. */
const PIECE_LENGTH = 500;

/** A shorter secret could appear by chance inside a word or number, so it is matched only as a whole word. */
const SHORT_LENGTH = 12;
/** An escape sequence or colour code ends in a letter or digit, but is not part of the word after it. */
const AFTER_ESCAPE = String.raw`(?<=\\[nrt]|\\x[\da-fA-F]{2}|\\u[\da-fA-F]{4}|%[\da-fA-F]{2}|\[[\d;]{0,20}m)`;

/** Adds word boundaries. Only ASCII letters and digits count as part of a word, because Chinese has no spaces. */
function asWholeWord(pattern: string, secret: string): string {
  const isNumber = /^\d+$/.test(secret);
  const before = String.raw`(?:(?<![a-zA-Z\d]${isNumber ? String.raw`|\d\.` : ""})|${AFTER_ESCAPE})`;
  const after = String.raw`(?![a-zA-Z\d]${isNumber ? String.raw`|\.\d` : ""})`;
  return `${/^[a-z\d]/i.test(secret) ? before : ""}${pattern}${/[a-z\d]$/i.test(secret) ? after : ""}`;
}

/** A pattern for a character, plain or escaped as in a URL, JSON or Python's repr. Libraries escape different ones. */
function anySpellingOf(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const hex = (number: number, digits: number) =>
    number
      .toString(16)
      .padStart(digits, "0")
      .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const units = character.split("").map((unit) => unit.charCodeAt(0));
  const spellings = [
    String.raw`\\?` + units.map((unit) => `\\u${unit.toString(16).padStart(4, "0")}`).join(""),
    units.map((unit) => String.raw`\\u${hex(unit, 4)}`).join(""),
    Array.from(Buffer.from(character), (byte) => `%${hex(byte, 2)}`).join(""),
    { " ": String.raw`\+`, "\n": String.raw`\\n`, "\r": String.raw`\\r`, "\t": String.raw`\\t` }[character],
  ];
  return `(?:${spellings.filter(Boolean).join("|")})`;
}

/** The characters that a secret alone decides in a longer base64 text, such as a Basic login, at each of three offsets. */
function insideBase64(secret: string): string[] {
  const bytes = Buffer.from(secret);
  if (bytes.length < SHORT_LENGTH) return [];
  return [0, 1, 2].map((skipped) =>
    bytes.toString("base64", skipped, bytes.length - ((bytes.length - skipped) % 3)),
  );
}

/** Hides a run's secrets in the forms that ordinary code prints. It prevents accidents, not deliberate leaks. */
export class Mask {
  /** Whether a secret was masked in a value that the run stored in its state. */
  hasChangedState = false;
  readonly #secrets: string[];
  readonly #patterns: RegExp[];
  #fileSearch?: FileSearch;

  constructor(
    secrets: string[] = [],
    private readonly placeholder = "[secret]",
  ) {
    // The longest first, since one secret may hold another.
    this.#secrets = secrets
      .flatMap((secret) => [secret, Buffer.from(secret).toString("base64"), ...insideBase64(secret)])
      .toSorted((a, b) => b.length - a.length);
    this.#patterns = this.#secrets.flatMap((secret) => {
      const characters = Array.from(secret, anySpellingOf);
      if (characters.length < SHORT_LENGTH) return new RegExp(asWholeWord(characters.join(""), secret), "g");
      const length = Math.ceil(characters.length / Math.ceil(characters.length / PIECE_LENGTH));
      return characters.flatMap((_, at) =>
        at % length ? [] : new RegExp(characters.slice(at, at + length).join(""), "g"),
      );
    });
  }

  text(text: string): string {
    return this.#patterns.reduce((masked, pattern) => masked.replace(pattern, this.placeholder), text);
  }

  message(message: Message): Message {
    return mapValues(message, (text) => this.text(text));
  }

  /** Returns the same object if the value holds no secret. */
  json(value: Json): Json {
    if (this.#patterns.length === 0) return value;
    if (Array.isArray(value)) {
      const items = value.map((item) => this.json(item));
      return items.every((item, index) => item === value[index]) ? value : items;
    }
    if (isObject(value)) {
      const fields = Object.entries(value).map(([key, item]) => [this.text(key), this.json(item)] as const);
      return fields.every(([key, item]) => value[key] === item) ? value : objectFrom(fields);
    }
    const shown = String(value);
    return this.text(shown) === shown ? value : this.text(shown);
  }

  async searchFile(file: Content): Promise<SearchResult> {
    if (this.#patterns.length === 0) return "none";
    const searching = await import("./file-contents/file-search");
    // Both find an ASCII secret alike, and reading a binary file as UTF-8 is many times slower.
    const encoding = /^\p{ASCII}*$/u.test(this.#secrets.join("")) ? "latin1" : "utf8";
    this.#fileSearch ??= new searching.FileSearch(this.#patterns, encoding);
    return this.#fileSearch.search(file);
  }

  /** How many characters at the end could start a secret: the unfinished line, or the start of a multi-line secret. */
  partialSecretLength(text: string): number {
    const longest = this.#secrets[0]?.length ?? 0;
    const line = Math.min(text.length - 1 - text.lastIndexOf("\n"), longest * MAX_ESCAPE_LENGTH);
    for (let length = Math.min(text.length, longest); length > line; length--) {
      const end = text.slice(-length);
      if (this.#secrets.some((secret) => secret.startsWith(end))) return length;
    }
    return line;
  }
}
