// Finds the parts of a text that have the shape of a time, a random id or a signature. Shape alone proves nothing.

import { ANY_TIME } from "./times";

export interface Token {
  kind: "time" | "id" | "signature";
  start: number;
  end: number;
  text: string;
}

export const UUID = /[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}/;
export const OPAQUE = /[\w+/%.@-]{16,}(?:={1,2}(?!\w))?/;

/** Letters and digits with a digit, a change of case or great length, unless they are a word and a time. */
const ID = String.raw`(?![a-zA-Z]{1,12}(?:\d{10}|\d{13,14})(?![a-zA-Z\d]))(?=[a-zA-Z]{0,63}(?:\d|[a-z][A-Z]|[a-z]{13}))[a-zA-Z\d]{6,64}`;
/** Base64 for addresses, as from `token_urlsafe` or nanoid. */
const URL_SAFE_ID = String.raw`(?=[\w-]{16,64}(?![\w-]))(?![\w-]*(?:${UUID.source}|\d{8}))(?=(?:[a-z\d_-]*[A-Z]){2})(?=(?:[A-Z\d_-]*[a-z]){2})[\w-]+`;
const TIME_OR_ID = new RegExp(
  [
    String.raw`(?<![a-zA-Z\d])${UUID.source}`,
    String.raw`(?=[\dA-Z])(?<!\d[a-zA-Z]{0,12})(?<time>${ANY_TIME})(?![a-f]+\d)`,
    String.raw`(?<![\w-])${URL_SAFE_ID}`,
    String.raw`(?<![a-zA-Z\d])${ID}(?![a-zA-Z\d])`,
  ].join("|"),
  "g",
);
const OPAQUE_RUNS = new RegExp(OPAQUE, "g");

const SIGNATURE_NAMES = "sig|sign|signature|hmac|digest|checksum|md5|sha256";
const ONE_TIME_NAMES =
  "nonce|idempotency|authorization|traceparent|(?:request|message|trace|correlation)[ _-]id";
const NAME = new RegExp(`(?<![a-z])(?:${SIGNATURE_NAMES}|${ONE_TIME_NAMES})(?![a-z])`);
const NAME_BEFORE_VALUE = new RegExp(String.raw`${NAME.source}[\w-]{0,20}["'\\:=, ]{1,6}$`);
const SIGNATURE_WITH_VALUE = /(?<![a-z])(?:sig|sign|signature|hmac)(?![a-z])[\w-]{0,20}["'\\:=, ]{1,6}\S{16}/;
const MAX_SIGNATURE_LENGTH = 2000;

const toWords = (name: string) => name.replace(/(?<=[a-z])[A-Z]/g, "-$&").toLowerCase();

const RECIPIENT =
  /(?<![a-z])(?:to|acc(?:oun)?t|iban|payee|recipient|beneficiary|destination|card|wallet|amount)s?(?![a-z])|账[号户]|卡号|收款/;

/** Whether a name says who gets something, or how much. The approver must see the real value of such a field. */
export function namesRecipient(name: string): boolean {
  return RECIPIENT.test(toWords(name));
}

/** A long opaque value counts as a signature only under a name that says so: the field's, or one just before it. */
export function findTokens(text: string, fieldName = ""): Token[] {
  const isNamed = NAME.test(toWords(fieldName));
  const tokens: Token[] = [];
  let done = 0;
  for (const { 0: run, index } of text.matchAll(OPAQUE_RUNS)) {
    if (run.length > MAX_SIGNATURE_LENGTH || UUID.test(run)) continue;
    if (!isNamed && !NAME_BEFORE_VALUE.test(toWords(text.slice(Math.max(index - 50, 0), index)))) continue;
    addTimesAndIds(tokens, text.slice(done, index), done);
    done = index + run.length;
    tokens.push({ kind: "signature", start: index, end: done, text: run });
  }
  addTimesAndIds(tokens, text.slice(done), done);
  return tokens;
}

function addTimesAndIds(tokens: Token[], part: string, offset: number): void {
  for (const { 0: text, index, groups } of part.matchAll(TIME_OR_ID)) {
    const start = offset + index;
    tokens.push({ kind: groups?.time ? "time" : "id", start, end: start + text.length, text });
  }
}

export function replaceTokens(text: string, replace: (token: Token) => string): string {
  let [replaced, done] = ["", 0];
  for (const token of findTokens(text)) {
    replaced += text.slice(done, token.start) + replace(token);
    done = token.end;
  }
  return replaced + text.slice(done);
}

/** Whether changing this request would break a signature that it carries. */
export function isSigned(requestText: string): boolean {
  return SIGNATURE_WITH_VALUE.test(toWords(requestText));
}

export function isIdKey(name: string): boolean {
  return /^(?:id|ID|Id|uuid|key|number|sid)$|[_-](?:id|ID|uuid)$|[a-z]I[dD]$/.test(name);
}
