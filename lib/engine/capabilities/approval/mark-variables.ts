// Decides which parts of a preview may differ in the real run. A part needs both the right shape and a proof: it
// changed between two dry runs that were given the same answers, so only the clock or chance can have made it.

import { isUtf8 } from "node:buffer";

import { uniqBy } from "es-toolkit";

import { MINUTE_MS, readTime, zoneOffsetOf } from "../content/times";
import { findTokens, namesRecipient, type Token, UUID } from "../content/tokens";
import type { Effect, EffectField, Variable } from "../effect";
import { matchEffect, MIN_ID_LENGTH, type Variation } from "./match-effect";

interface FirstRun {
  effects: Effect[];
  startedAt: number;
  /** Whether the run was given this value, in its input or by a call. */
  wasGiven: (text: string) => boolean;
}

const ULID = /^[\dA-HJKMNP-TV-Z]{26}$/i;
/** How far before an id its name is looked for, as in "account: " or "acct_". */
const NAME_BEFORE = /[\p{L}_]{1,20}[^\p{L}\d]{0,4}$/u;
/** With more tokens than this, a second dry run costs less than looking each one up. */
const MAX_LOOKED_UP = 200;
/** Two random ids all but never share this many characters in a row, so a longer run is data. */
const MAX_SHARED_RUN = 5;

function tokensOf({ part, name, value }: EffectField): Token[] {
  // Where a name is a path, only its end says what the value is: `to.reference` is no account, but `to.id` is.
  const ownName = /[^.]*(?:\.id)?$/i.exec(name.slice(-200))![0];
  const isRecipient = ({ start }: Token) =>
    namesRecipient(
      `${ownName} ${(part !== "request" && NAME_BEFORE.exec(value.slice(Math.max(start - 24, 0), start))?.[0]) || ""}`,
    );
  return findTokens(value, name).filter((token) => !isRecipient(token));
}

const allTokens = (effects: Effect[]) => effects.flatMap(({ fields = [] }) => fields.flatMap(tokensOf));

/** The tokens that a second dry run could prove to be variable. */
export function findCandidates({ effects, startedAt, wasGiven }: FirstRun): Token[] {
  // A server's answer often holds the current time too.
  const isCurrent = ({ kind, text }: Token) => kind === "time" && zoneOffsetOf(text, startedAt) !== null;
  const tokens = uniqBy(allTokens(effects), ({ text }) => text);
  return tokens.filter((token, index) => index >= MAX_LOOKED_UP || isCurrent(token) || !wasGiven(token.text));
}

/** Whether a token may stay the same until the clock's next second. A signature may cover a time that it doesn't show. */
export function changesBySecond({ kind, text }: Token): boolean {
  return kind === "signature" || (kind === "time" && !/\.\d+$|^\d{13}$|^\d{16,}$/.test(text));
}

/** Call `prepareMarking` as soon as the first dry run ends, since its times are compared with the clock. */
export function prepareMarking(
  first: FirstRun,
): (second: Effect[], toComparable?: (effect: Effect) => Effect) => Effect[] {
  const toVariable = ({ kind, start, end, text }: Token): Variable =>
    kind === "time" ? { kind, start, end, offset: offsetOf(text, first.startedAt) } : { kind, start, end };
  const candidates = first.effects.map((effect) =>
    withVariables(effect, (field) => tokensOf(field).map(toVariable)),
  );
  const inFirst = new Set(allTokens(first.effects).map(({ text }) => text));
  const isClock = (text: string) => showsCurrentMinute(text, first.startedAt) && !first.wasGiven(text);

  return (second, toComparable = (effect) => effect) => {
    const inSecond = new Set(allTokens(second).map(({ text }) => text));
    const unmatched = new Set(second.map(toComparable));
    const proves = ({ variable, was, now }: Variation) => {
      if (variable.kind === "time") {
        const advance = readTime(now) - readTime(was);
        return advance >= 0 && advance <= Date.now() - first.startedAt + MINUTE_MS;
      }
      if (inFirst.has(now) || first.wasGiven(was)) return false;
      return variable.kind === "id" ? looksRandom(was, now) : isOpaque(was) && isOpaque(now);
    };
    return candidates.map((candidate) => {
      const keep = (isKept: (text: string) => boolean) =>
        withVariables(candidate, ({ value, variables = [] }) =>
          variables.filter(({ start, end }) => isKept(value.slice(start, end))),
        );
      const template = keep((text) => !inSecond.has(text) || isClock(text));
      const comparable = toComparable(template);
      for (const other of unmatched) {
        const match = matchEffect(comparable, other, { allows: proves });
        if (!match) continue;
        unmatched.delete(other);
        return withoutSharedWords(template, match.variations);
      }
      return keep(isClock);
    });
  };
}

export function withVariables(effect: Effect, variablesOf: (field: EffectField) => Variable[]): Effect {
  const fields = effect.fields?.map((field) => {
    const { variables: _, ...plain } = field;
    const variables = variablesOf(field);
    return variables.length > 0 ? { ...plain, variables } : plain;
  });
  return { ...effect, fields };
}

function offsetOf(time: string, since: number): number {
  return zoneOffsetOf(time, since) ?? Math.ceil((readTime(time) - Date.now()) / MINUTE_MS) * MINUTE_MS;
}

/** A time without seconds is the same in both dry runs, so it has no proof. No amount or account looks like one. */
function showsCurrentMinute(text: string, since: number): boolean {
  if (text.split(":").length !== 2) return false;
  const zone = zoneOffsetOf(text, since);
  // In another zone, a round time is more likely an appointment than the clock.
  return zone === 0 || (zone !== null && readTime(text) % (15 * MINUTE_MS) !== 0);
}

/** Such an id may start with the time, so two of them can share many characters. */
function isStandardId(id: string): boolean {
  // As from `Date.now().toString(36)`, and as in MongoDB's ids.
  const times = [parseInt(id.slice(0, 8), 36), parseInt(id.slice(0, 8), 16) * 1000];
  const startsWithNow =
    /^[a-z\d]+$/.test(id) &&
    /\D/.test(id) &&
    times.some((time) => Math.abs(time - Date.now()) < 120 * MINUTE_MS);
  return UUID.test(id) || ULID.test(id) || startsWithNow;
}

/** The lengths of the words that start and end both ids, as in ORDER3f9a2b or Weekly-Report-3f9a2b-Final. */
function sharedWords(was: string, now: string): [prefix: number, suffix: number] {
  if (isStandardId(was)) return [0, 0];
  let [start, end] = [0, 1];
  while (start < was.length && was[start] === now[start]) start++;
  while (end <= was.length - start && was.at(-end) === now.at(-end)) end++;
  const prefix = /^(?:.{2,}[-_]|[a-z]{3,})/i.exec(was.slice(0, start))?.[0] ?? "";
  const suffix = /[-_].{2,}$/.exec(was.slice(was.length - end + 1))?.[0] ?? "";
  return [prefix.length, suffix.length];
}

function looksRandom(was: string, now: string): boolean {
  if (isStandardId(was) && isStandardId(now)) return true;
  const [prefix, suffix] = sharedWords(was, now);
  const [first = "", second = ""] = [was, now].map((id) => id.slice(prefix, id.length - suffix));
  const shared = Array.from(first, (character, index) => (character === second[index] ? "=" : " ")).join("");
  return (
    first.length >= MIN_ID_LENGTH && // Digits alone may be an account, and plain words a name.
    /\D/.test(first + second) &&
    /\d|[a-z][A-Z]/.test(first + second) &&
    !shared.includes("=".repeat(MAX_SHARED_RUN))
  );
}

/** False for base64 that encodes text, which could hold an amount or an account. */
export function isOpaque(value: string): boolean {
  const pieces = value.replace(/%2B|%2F/gi, "A").match(/[\w+/-]{16,}/g) ?? [];
  return !pieces.some((piece) => {
    const bytes = Buffer.from(piece, "base64");
    return isUtf8(bytes) && !/[^\P{Cc}\s]/u.test(bytes.toString());
  });
}

function withoutSharedWords(effect: Effect, variations: Variation[]): Effect {
  const shared = new Map(variations.map(({ variable, was, now }) => [variable, sharedWords(was, now)]));
  return withVariables(effect, ({ variables = [] }) =>
    variables.map((variable) => {
      const [prefix, suffix] = variable.kind === "id" ? shared.get(variable)! : [0, 0];
      return { ...variable, start: variable.start + prefix, end: variable.end - suffix };
    }),
  );
}
