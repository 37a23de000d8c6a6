import { isObject, type Json } from "@/lib/base/json";

const STAND_IN = "[secret]";
/** An escaped character takes this many at most, as an emoji does in a URL. */
const MAX_ESCAPE_LENGTH = 12;
/** A pattern for more of a secret would be too large to compile. */
const PIECE_LENGTH = 500;

/** A character as it is, or as a URL, JSON or Python's repr escapes it. Libraries differ in which ones they escape. */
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

/** Hides a run's secrets, in the forms that ordinary code prints them in. It stops accidents, and not a skill that means to leak. */
export class Mask {
  readonly #secrets: string[];
  readonly #patterns: RegExp[];

  constructor(secrets: string[] = []) {
    // The longest first, since one secret may hold another.
    this.#secrets = secrets
      .flatMap((secret) => [secret, Buffer.from(secret).toString("base64")])
      .toSorted((a, b) => b.length - a.length);
    this.#patterns = this.#secrets.flatMap((secret) => {
      const characters = Array.from(secret, anySpellingOf);
      const length = Math.ceil(characters.length / Math.ceil(characters.length / PIECE_LENGTH));
      return characters.flatMap((_, at) =>
        at % length ? [] : new RegExp(characters.slice(at, at + length).join(""), "g"),
      );
    });
  }

  text(text: string): string {
    return this.#patterns.reduce((masked, pattern) => masked.replace(pattern, STAND_IN), text);
  }

  json(value: Json): Json {
    if (this.#patterns.length === 0) return value;
    if (Array.isArray(value)) return value.map((item) => this.json(item));
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [this.text(key), this.json(item)]),
      );
    const shown = String(value);
    return this.text(shown) === shown ? value : this.text(shown);
  }

  findsIn(bytes: Uint8Array): boolean {
    if (this.#patterns.length === 0) return false;
    const text = new TextDecoder().decode(bytes);
    return this.#patterns.some((pattern) => text.search(pattern) >= 0);
  }

  /** How much of a text's end could be the start of a secret: its unfinished line, or the first lines of one that has several. */
  undecidedLength(text: string): number {
    const longest = this.#secrets[0]?.length ?? 0;
    const line = Math.min(text.length - 1 - text.lastIndexOf("\n"), longest * MAX_ESCAPE_LENGTH);
    for (let length = Math.min(text.length, longest); length > line; length--) {
      const end = text.slice(-length);
      if (this.#secrets.some((secret) => secret.startsWith(end))) return length;
    }
    return line;
  }
}
