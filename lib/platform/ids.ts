import { customAlphabet } from "nanoid";

// Letters and digits only, so that a double click selects the whole id.
const random = customAlphabet("0123456789abcdefghijklmnopqrstuvwxyz");

type Prefix =
  | "app"
  | "drf"
  | "case"
  | "err"
  | "eval"
  | "hook"
  | "inv"
  | "lease"
  | "lock"
  | "mir"
  | "msg"
  | "note"
  | "pol"
  | "rep"
  | "req"
  | "route"
  | "run"
  | "sch"
  | "ses"
  | "shr"
  | "src"
  | "std"
  | "tok"
  | "try"
  | "upl"
  | "usr"
  | "ver"
  | "wrk"
  | "wsp";

export function newId(prefix: Prefix): string {
  return `${prefix}_${random(16)}`;
}

/** About 206 random bits, which is why a fast hash is enough to store one. */
export function newSecret(): string {
  return random(40);
}
