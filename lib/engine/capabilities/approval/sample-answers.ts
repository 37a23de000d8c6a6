// What a dry run answers to an effect, so that the effects which depend on that answer can be previewed too.

import { randomInt } from "node:crypto";

import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { isNumeric } from "@/lib/platform/json/exact-number";
import { isObject, type Json, mapFields } from "@/lib/platform/json/json";

import { ACCESS_TOKEN_KEY } from "../content/describer";
import { isIdKey, namesRecipient, UUID } from "../content/tokens";
import type { Effect, Variable } from "../effect";
import type { CapabilityRequest } from "../request";
import type { UndoneStatement } from "./journal-entry";
import { withVariables } from "./mark-variables";

const MAX_PLACEHOLDERS = 2000;

/** The text of an id in an answer; null for any other value. */
export function toAnswerId(value: unknown): string | null {
  const text = typeof value === "string" || isNumeric(value) ? String(value) : "";
  return /^[\w.:-]{1,200}$/.test(text) ? text : null;
}

/** Nine digits, so that it fits an integer column. It is random, so that no input can be made to look like one. */
export const newPlaceholderBase = () => randomInt(700_000_000, 990_000_000);

export class SampleAnswers {
  readonly #placeholders = new Map<string, { effect: number; path: string[] }>();
  #cachedPattern: RegExp | undefined;

  constructor(
    private readonly samples: Manifest["approval"]["sampleAnswers"],
    /** Without it, ids stay as the sample has them. */
    private readonly placeholderBase?: number,
  ) {}

  answer(
    { answers, dryRunReply = null }: CapabilityRequest,
    effect: Effect,
    index: number,
    undone?: UndoneStatement,
  ): Json {
    const sample = this.samples.find(({ call }) => isCallOf(call, effect));
    if (!answers || (!undone && !sample)) return dryRunReply;
    // Only an insert makes new ids.
    if (undone && (undone.keepsIds || !/\binsert\b|^replace\b/i.test(effect.action!))) return undone.reply;

    // An id that the statement itself gave is not new. A sample's may equal some field by chance.
    const carried = new Set(undone && effect.fields?.map(({ value }) => value));
    const replaceIds = (value: Json, path: string[]): Json => {
      if (Array.isArray(value)) return value.map((item, at) => replaceIds(item, [...path, String(at)]));
      if (isObject(value)) return mapFields(value, (item, key) => replaceIds(item, [...path, key]));
      if (ACCESS_TOKEN_KEY.test(path.at(-1) ?? "")) return `sample-token-${index}-of-a-dry-run`;
      const id = isIdKey(path.at(-1) ?? "") && !namesRecipient(path.join(" ")) && toAnswerId(value);
      return id && !carried.has(id) ? this.#placeholderFor(value, { effect: index, path }) : value;
    };
    const data = answers.read(undone?.reply ?? answers.write(sample!.answer, {}));
    return answers.write(replaceIds(data, []), { status: sample?.status, like: undone?.reply });
  }

  /** Marks where the effects use the ids that their dry run was given. */
  mark(effects: Effect[]): Effect[] {
    if (this.#placeholders.size === 0) return effects;

    return effects.map((effect) =>
      withVariables(effect, ({ value, variables = [] }) => {
        const answers = Array.from(value.matchAll(this.#pattern), ({ 0: text, index }): Variable => ({
          kind: "answer",
          start: index,
          end: index + text.length,
          ...this.#placeholders.get(text)!,
        }));
        const others = variables.filter((each) =>
          answers.every(({ start, end }) => end <= each.start || each.end <= start),
        );
        return [...answers, ...others].toSorted((a, b) => a.start - b.start);
      }),
    );
  }

  /** Placeholders are numbered in the order of the calls, which may differ between two dry runs of a concurrent skill. */
  readonly withoutOrder = (effect: Effect): Effect => {
    if (this.#placeholders.size === 0) return effect;
    const toFirst = (text: string) => text.replace(/\d{9}$/, String(this.placeholderBase));
    const fields = effect.fields?.map((field) => ({
      ...field,
      value: field.value.replace(this.#pattern, toFirst),
    }));
    return { ...effect, fields };
  };

  get #pattern(): RegExp {
    return (this.#cachedPattern ??= new RegExp(
      `(?<!\\d)(?:${[...this.#placeholders.keys()].join("|")})(?!\\d)`,
      "g",
    ));
  }

  /** A value of the same type that can appear in a later effect only by coming from this answer. */
  #placeholderFor(id: Json, source: { effect: number; path: string[] }): Json {
    if (!this.placeholderBase || this.#placeholders.size >= MAX_PLACEHOLDERS) return id;
    const number = this.placeholderBase + this.#placeholders.size;
    const isUuid = typeof id === "string" && UUID.test(id);
    const text = isUuid ? `00000000-0000-4000-8000-000${number}` : String(number);
    this.#placeholders.set(text, source);
    this.#cachedPattern = undefined;
    return typeof id === "string" ? text : number;
  }
}

/** A request's method and whole path, or the first words of a statement. `*` stands for any one word or segment. */
function isCallOf(call: string, { capability, action }: Effect): boolean {
  const isRequest = capability === "http.send";
  const [wanted = [], words = []] = [call, action ?? ""].map(
    (text) => (isRequest ? text.split("?")[0]! : text).toLowerCase().match(/[^\s/("`]+/g) ?? [],
  );
  return (
    (isRequest ? words.length === wanted.length : words.length >= wanted.length) &&
    wanted.every((word, index) => word === "*" || word === words[index])
  );
}
