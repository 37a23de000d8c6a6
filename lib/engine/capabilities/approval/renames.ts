// A run that starts again sees nearly the same time as before, and makes the same ids with the usual functions. Where
// a value still differs from the one that it sent, the sent one is put back in everything that leaves the sandbox.

import { isUtf8 } from "node:buffer";

import { escapeRegExp } from "es-toolkit";

import { type Content, inMemory } from "@/lib/platform/files/content";
import type { Json } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

import { isSigned } from "../content/tokens";
import type { Effect } from "../effect";
import { replaceInCall, toCallText } from "./call-text";
import { CannotContinue } from "./interruptions";

class Replacements {
  readonly #values = new Map<string, string>();
  #pattern: RegExp | undefined;

  get isEmpty(): boolean {
    return this.#values.size === 0;
  }

  has(from: string): boolean {
    return this.#values.has(from);
  }

  add(from: string, to: string): void {
    this.#values.set(from, to);
    this.#pattern = undefined;
  }

  readonly apply = (text: string): string => {
    if (this.isEmpty) return text;
    const values = () => Array.from(this.#values.keys(), escapeRegExp).join("|");
    this.#pattern ??= new RegExp(`(?<!\\d)(?:${values()})(?!\\d)`, "g");
    return text.replace(this.#pattern, (found) => this.#values.get(found)!);
  };
}

const cannotKeepId = () =>
  new CannotContinue(
    msg(
      "replay_id_changed",
      "The run restarted to continue after approval, and generated a new ID in place of one that it had already sent. The next call is signed or encoded, so the original ID can't be restored.",
    ),
  );

export class Renames {
  readonly #ids = new Replacements();
  readonly #times = new Replacements();
  readonly #idsBack = new Replacements();

  addId(made: string, sent: string): void {
    this.#ids.add(made, sent);
    // An answer states its own length.
    if (made.length === sent.length) this.#idsBack.add(sent, made);
  }

  /** Two sent times may have become the same one, and then the first is kept. */
  addTime(made: string, sent: string): void {
    if (!this.#times.has(made)) this.#times.add(made, sent);
  }

  get #isEmpty(): boolean {
    return this.#ids.isEmpty && this.#times.isEmpty;
  }

  readonly #apply = (text: string) => this.#times.apply(this.#ids.apply(text));

  inValue<Value>(value: Value): Value {
    return this.#isEmpty ? value : (replaceInCall(value, this.#apply) as Value);
  }

  /** For effects that were recorded before the run came to the one that had sent their id. */
  withSentIds(effects: Effect[]): Effect[] {
    return this.#ids.isEmpty ? effects : (JSON.parse(this.#ids.apply(JSON.stringify(effects))) as Effect[]);
  }

  inFile(content: Content): Content {
    if (this.#isEmpty) return content;
    const bytes = content.read();
    return isUtf8(bytes) ? inMemory(Buffer.from(this.#apply(bytes.toString()))) : content;
  }

  inCall(name: string, args: unknown): unknown {
    if (this.#isEmpty) return args;
    const text = toCallText(args);
    if (name !== "http" || !isSigned(text)) return this.inValue(args);
    if (this.#ids.apply(text) !== text) throw cannotKeepId();
    return args;
  }

  /** The skill knows only its new ids, so an answer that repeats a sent one is given the new one. */
  inReply(reply: Json): Json {
    return this.#idsBack.isEmpty ? reply : replaceInCall(reply, this.#idsBack.apply);
  }

  /** Throws if a new id got past `inCall`, as in an email whose text is encoded. */
  check({ fields = [] }: Effect): void {
    if (fields.some(({ value }) => this.#ids.apply(value) !== value)) throw cannotKeepId();
  }
}
