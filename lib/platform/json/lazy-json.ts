// A run's input is read from Postgres and written out again several times, and is seldom looked into on the way.

/** Longer JSON takes long enough to parse, check or write that other requests would notice. */
export const LARGE_JSON_LENGTH = 250_000;

/** Registered, since each of the web server's bundles has its own copy of this module. */
const TEXT = Symbol.for("skillyard.jsonText");

/** The JSON of a lazy object, and undefined for any other value. */
export function lazyTextOf(value: unknown): string | undefined {
  return typeof value === "object" && value !== null ? (value as { [TEXT]?: string })[TEXT] : undefined;
}

/** False only if `object` is lazy, and has no such key at any depth. */
export function mayHoldKey(object: object, key: string): boolean {
  // The opening quote is left out, because a search for so common a character is slow.
  return lazyTextOf(object)?.includes(`${JSON.stringify(key).slice(1)}:`) ?? true;
}

/** A read-only object that is parsed when something looks into it. `text` must come from `stringifyJson`. */
export function lazyObject<Parsed extends object>(text: string, parse: () => Parsed): Parsed {
  let parsed: Parsed | undefined;
  const open = () => (parsed ??= parse());
  // Each `await` asks for `then`.
  const absent = new Set<string>();
  const holderOf = (key: string | symbol): object => {
    if (parsed) return parsed;
    if (typeof key === "symbol" || absent.has(key)) return {};
    if (mayHoldKey(lazy, key)) return open();
    absent.add(key);
    return {};
  };
  const lazy: Parsed = new Proxy({} as Parsed, {
    get: (_, key): unknown => (key === TEXT ? text : Reflect.get(holderOf(key), key)),
    has: (_, key) => Reflect.has(holderOf(key), key),
    getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(holderOf(key), key),
    ownKeys: () => Reflect.ownKeys(open()),
    set: () => false,
    defineProperty: () => false,
    deleteProperty: () => false,
  });
  return lazy;
}
