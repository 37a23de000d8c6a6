import { isEqual, maxBy } from "es-toolkit";

import { ANY_TIME } from "../content/times";
import { OPAQUE, UUID } from "../content/tokens";
import type { Effect, EffectField, Variable } from "../effect";

/** A variable, with its text in each of the two effects. */
export interface Variation {
  variable: Variable;
  was: string;
  now: string;
}

interface MatchRules {
  /** Whether a variable may have its new text. By default, any text of the right shape will do. */
  allows?: (variation: Variation) => boolean;
  /** The ids that earlier effects' answers really held, of which the variable must be one. */
  answersOf?: (variable: Variable & { kind: "answer" }) => string[];
}

export interface EffectMatch {
  /** The actual effect, with the variables at their places in it. */
  effect: Effect;
  variations: Variation[];
}

export const MIN_ID_LENGTH = 6;
const MAX_LENGTH_CHANGE = 4;
const SHAPES = { time: new RegExp(ANY_TIME, "y"), signature: new RegExp(OPAQUE, "y"), answer: /[\w-]+/y };

/** Null unless the two effects are the same in everything but the variables of `expected`. */
export function matchEffect(expected: Effect, actual: Effect, rules: MatchRules = {}): EffectMatch | null {
  const hasSameTargets = () => isEqual(expected.targets.toSorted(), actual.targets.toSorted());
  if (expected.capability !== actual.capability || expected.times !== actual.times) return null;
  if (!actual.fields) return null;
  if (!expected.fields)
    return hasSameTargets() && isShownBySummary(expected, actual) ? { effect: actual, variations: [] } : null;
  if (expected.fields.length !== actual.fields.length || !hasSameTargets()) return null;

  const variations: Variation[] = [];
  const fields: EffectField[] = [];
  for (const [index, field] of expected.fields.entries()) {
    const matched = matchField(field, actual.fields[index]!, rules, variations);
    if (!matched) return null;
    fields.push(matched);
  }
  return { effect: { ...actual, fields }, variations };
}

function matchField(
  expected: EffectField,
  actual: EffectField,
  rules: MatchRules,
  variations: Variation[],
): EffectField | null {
  const { value, variables = [] } = expected;
  // A sample answer may give an id as a number where the real one is a text.
  const isAnswer = variables[0]?.kind === "answer" && variables[0].end - variables[0].start === value.length;
  if (
    expected.part !== actual.part ||
    expected.name !== actual.name ||
    expected.row !== actual.row ||
    expected.file?.digest !== actual.file?.digest ||
    (expected.isLiteral !== actual.isLiteral && !isAnswer)
  )
    return null;

  const placed: Variable[] = [];
  let [done, position] = [0, 0];
  for (const variable of variables) {
    if (!actual.value.startsWith(value.slice(done, variable.start), position)) return null;
    position += variable.start - done;
    const was = value.slice(variable.start, variable.end);
    const now = readVariable(variable, was, actual.value, position, rules);
    if (!now || rules.allows?.({ variable, was, now }) === false) return null;
    variations.push({ variable, was, now });
    if (variable.kind !== "answer") placed.push({ ...variable, start: position, end: position + now.length });
    [done, position] = [variable.end, position + now.length];
  }
  if (value.slice(done) !== actual.value.slice(position)) return null;
  return { ...actual, variables: placed.length > 0 ? placed : undefined };
}

function readVariable(variable: Variable, was: string, text: string, at: number, { answersOf }: MatchRules) {
  if (variable.kind === "answer" && answersOf) {
    const ids = answersOf(variable).filter((id) => text.startsWith(id, at));
    return maxBy(ids, (id) => id.length) ?? null;
  }
  if (variable.kind === "id") return readId(was, text, at);
  const shape = SHAPES[variable.kind];
  shape.lastIndex = at;
  return shape.exec(text)?.[0] ?? null;
}

function readId(was: string, text: string, at: number): string | null {
  const sameLength = text.slice(at, at + was.length);
  if (UUID.test(was)) return UUID.test(sameLength) ? sameLength : null;
  if (/[-_]/.test(was) || (was.length >= 16 && /[a-z]/.test(was) && /[A-Z]/.test(was)))
    return /^[\w-]+$/.test(sameLength) && sameLength.length === was.length ? sameLength : null;
  // The length of a random number in base 36 varies a little.
  const now = /^[a-z\d]*/i.exec(text.slice(at, at + was.length + MAX_LENGTH_CHANGE + 1))![0];
  return Math.abs(now.length - was.length) <= MAX_LENGTH_CHANGE && now.length >= MIN_ID_LENGTH ? now : null;
}

const PLAIN_HEADERS = /^(accept.*|content-type|user-agent|sec-fetch-mode|subject|from|to|date|message-id)$/;

/** A preview that 0.1.0 stored has only a summary of each effect. That is enough if it left out nothing that matters. */
function isShownBySummary({ action, detail }: Effect, actual: Effect): boolean {
  const isShown = ({ part, name, value, file }: EffectField) =>
    part === "header"
      ? PLAIN_HEADERS.test(name) || (name === "authorization" && value.includes("[secret "))
      : !file && part !== "setting" && !(part === "request" && name === "user");
  const isCut = /\n\[\d+ more characters are not shown\.\]$/.test(detail ?? "");
  return action === actual.action && detail === actual.detail && !isCut && actual.fields!.every(isShown);
}
