// Words messages, numbers and dates in one language. It runs on the server and in the browser.

import { IntlMessageFormat } from "intl-messageformat";

import { type Message, type Param, type Params, phrase, verbatimText } from "./message";

/** A language's file: each message's translation, by its key. */
export type Catalog = Record<string, string>;

/** Rules out a `string` variable, whose text no catalog could list. */
type Literal<Text extends string> = string extends Text ? never : Text;

export interface Translator {
  /** Words a message, or the English phrase that is written in the call. */
  <English extends string>(message: Message | Literal<English>, params?: Params): string;
  /** A BCP 47 tag. */
  language: string;
  /** Words a phrase that has tags, or values that are not text. */
  parts: <Part>(
    english: string,
    params: Record<string, Param | Part | ((children: (Part | string)[]) => Part)>,
  ) => (Part | string)[];
}

export const DEFAULT_LANGUAGE = "en";

const LIST_STYLES = { and: {}, or: { type: "disjunction" }, comma: { style: "narrow" } } as const;

/** Shared by translators, since the server creates one each time it renders a page. */
const formats = new Map<string, IntlMessageFormat>();

export function createTranslator(language: string, catalog: Catalog): Translator {
  function compile(text: string, hasTags: boolean): IntlMessageFormat {
    const name = `${language}:${hasTags}:${text}`;
    if (!formats.has(name))
      formats.set(name, new IntlMessageFormat(text, language, {}, { ignoreTag: !hasTags }));
    return formats.get(name)!;
  }

  function wordParam(param: Param): string | number | boolean {
    if (typeof param !== "object") return param;
    if (!("list" in param)) return word(param);
    const items = param.items.map((item) => String(wordParam(item)));
    return new Intl.ListFormat(language, LIST_STYLES[param.list]).formatToParts(items).reduce(joinSpaced, "");
  }

  function format({ key, english }: Message, params: object, hasTags: boolean): unknown {
    const values = Object.fromEntries(
      Object.entries(params).map(([name, value]) => [name, isData(value) ? wordParam(value) : value]),
    );
    const formatText = (text: string) => (/[{'<]/.test(text) ? compile(text, hasTags).format(values) : text);
    try {
      return formatText((Object.hasOwn(catalog, key) && catalog[key]) || english);
    } catch {
      // An earlier release stored the message with other values than today's translation needs.
      return formatText(english);
    }
  }

  function word(given: Message | string, params?: Params): string {
    const message = typeof given === "string" ? phrase(given) : given;
    return verbatimText(message) ?? (format(message, { ...message.params, ...params }, false) as string);
  }

  return Object.assign(word, {
    language,
    parts: <Part>(english: string, params: object) =>
      [format(phrase(english), params, true)].flat() as Part[],
  });
}

/** Chinese puts a space between its own characters and Latin ones, but its list patterns have none: "A或B". */
function joinSpaced(text: string, { value }: { value: string }): string {
  const meeting = text.slice(-1) + value.slice(0, 1);
  return text + (/\p{Script=Han}\w|\w\p{Script=Han}/u.test(meeting) ? " " : "") + value;
}

function isData(value: unknown): value is Param {
  return typeof value === "object" && value !== null && ("english" in value || "list" in value);
}

/** For programs, logs and the command line. */
export const inEnglish = createTranslator(DEFAULT_LANGUAGE, {});
