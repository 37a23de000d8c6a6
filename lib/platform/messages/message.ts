// Text for people, as data: a key and its values, which is worded only when its reader's language is known.

export type Message = {
  key: string;
  /** In ICU syntax. It is stored too, so that a message still shows after a later release has dropped its key. */
  english: string;
  params?: Params;
};

type List = { list: "and" | "or" | "comma"; items: Param[] };
export type Param = string | number | boolean | Message | List;
export type Params = Record<string, Param>;

/** A message that is stored or sent to a program. Its key is a problem's `reason`, so it must not change. */
export function msg(key: string, english: string, params?: Params): Message {
  return params ? { key, english, params } : { key, english };
}

/** A label or other wording that nothing refers to by name. Its English is its key. */
export function phrase(english: string, params?: Params): Message {
  return msg(english, english, params);
}

const VERBATIM = "verbatim";

/** Text that Skillyard didn't write, and so can't translate: a user's, a skill's or another program's. */
export function verbatim(text: string): Message {
  return { key: VERBATIM, english: "{text}", params: { text } };
}

/** The text of a `verbatim` message, or null for any other. */
export function verbatimText({ key, params }: Message): string | null {
  return key === VERBATIM ? (params!.text as string) : null;
}

/** "a, b, and c" */
export const allOf = (items: readonly Param[]): List => ({ list: "and", items: [...items] });
/** "a, b, or c" */
export const anyOf = (items: readonly Param[]): List => ({ list: "or", items: [...items] });
/** "a, b, c" */
export const listOf = (items: readonly Param[]): List => ({ list: "comma", items: [...items] });

/** Whole sentences, one after another. */
export function sentences(first: Message, ...rest: (Message | false | null | undefined)[]): Message {
  const others = rest.filter((each) => !!each);
  if (others.length === 0) return first;
  // Halved, so that a long list doesn't nest deeply.
  const [half, all] = [Math.ceil(others.length / 2), [first, ...others]];
  const [before, after] = [all.slice(0, half), all.slice(half)];
  return msg("sentences", "{first} {second}", {
    first: sentences(before[0]!, ...before.slice(1)),
    second: sentences(after[0]!, ...after.slice(1)),
  });
}

export function paragraphs(first: Message, second: Message): Message {
  return msg("paragraphs", "{first}\n\n{second}", { first, second });
}

/** Changes every text among a message's values, such as to mask secrets in them. */
export function mapValues(message: Message, change: (text: string) => string): Message {
  const map = (param: Param): Param => {
    if (typeof param !== "object") return typeof param === "string" ? change(param) : param;
    return "list" in param ? { ...param, items: param.items.map(map) } : mapValues(param, change);
  };
  const entries = Object.entries(message.params ?? {}).map(([name, param]) => [name, map(param)] as const);
  return entries.length > 0 ? { ...message, params: Object.fromEntries(entries) } : message;
}
