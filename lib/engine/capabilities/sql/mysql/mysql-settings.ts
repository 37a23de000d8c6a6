// What a skill may SET. Any setting that is not listed could switch off a check, or change how a statement is read.

import type { Json } from "@/lib/platform/json/json";

import { cutTokens, isToken, splitTokens, type SqlToken } from "../sql-tokens";
import { refuse } from "./refusals";

// oxfmt-ignore
const SETTINGS = [
  "time_zone", "sql_mode", "collation_connection", "lc_time_names", "foreign_key_checks", "unique_checks",
  "group_concat_max_len", "div_precision_increment", "sql_safe_updates", "sql_big_selects", "transaction_isolation",
  "tx_isolation", "innodb_lock_wait_timeout", "lock_wait_timeout", "max_execution_time", "max_statement_time",
  "cte_max_recursion_depth", "max_recursive_iterations", "wait_timeout", "net_read_timeout", "net_write_timeout",
];

/** Leaves out ANSI_QUOTES and NO_BACKSLASH_ESCAPES, the modes that include them, and any that is new. */
const SAFE_MODE =
  /^(STRICT_\w+|NO_(?!BACKSLASH)\w+|TIME_\w+|TRADITIONAL|ONLY_FULL_GROUP_BY|ERROR_FOR_DIVISION_BY_ZERO|ALLOW_INVALID_DATES|PIPES_AS_CONCAT|IGNORE_SPACE|REAL_AS_FLOAT|PAD_CHAR_TO_FULL_LENGTH|HIGH_NOT_PRECEDENCE|SIMULTANEOUS_ASSIGNMENT|)$/i;

const UTF8 = /^utf8(mb[34])?$/i;

export const isSafeMode = (mode: string) => SAFE_MODE.test(mode);

/** The names of what a SET statement sets. `tokens` are those after SET. Throws if it may not set them. */
export function readSettingNames(tokens: SqlToken[], params: Json[]): string {
  const [first, ...characteristics] = withoutScope(tokens);
  if (
    isToken(first, "transaction") &&
    characteristics.every((token) => token.kind === "word" || token.text === ",")
  )
    return "transaction";
  return splitTokens(tokens, ",")
    .map((assignment) => readAssignment(withoutScope(assignment), params))
    .join(", ");
}

function withoutScope(tokens: SqlToken[]): SqlToken[] {
  return isToken(tokens[0], "session", "local") ? tokens.slice(1) : tokens;
}

function readAssignment(tokens: SqlToken[], params: Json[]): string {
  if (isToken(tokens[0], "character") && isToken(tokens[1], "set")) {
    if (!UTF8.test(textOf(tokens.slice(2), params) ?? "")) throw refuse("charset");
    return "character set";
  }
  if (isToken(tokens[0], "names")) {
    const [charset, collation] = cutTokens(tokens.slice(1), "collate");
    if (!UTF8.test(textOf(charset, params) ?? "") || collation.length > 2) throw refuse("charset");
    return "names";
  }
  const [target, [, ...value]] = cutTokens(tokens, "=", ":=");
  const name =
    target.length === 1 ? target[0]!.text.toLowerCase().replace(/^@@(session\.|local\.)?/, "") : "";
  if (name === "autocommit") throw refuse("autocommit");
  if (/^character_set_(client|connection|results)$/.test(name)) {
    if (!UTF8.test(textOf(value, params) ?? "")) throw refuse("charset");
    return name;
  }
  if (!SETTINGS.includes(name) && !/^@[^@]/.test(name)) throw refuse("setting");
  const text = textOf(value, params);
  if (text === null) throw refuse("computedSetting");
  if (name === "sql_mode" && !text.split(",").every(isSafeMode)) throw refuse("sqlMode");
  return name;
}

/** The value as it is written, if it is one constant, word or placeholder. */
function textOf(tokens: SqlToken[], params: Json[]): string | null {
  const [token, ...rest] = isToken(tokens[0], "-") && tokens[1]?.kind === "number" ? tokens.slice(1) : tokens;
  if (!token || rest.length > 0) return null;
  if (token.kind === "string") return token.text.slice(1, -1);
  if (token.kind !== "parameter") return token.kind === "word" || token.kind === "number" ? token.text : null;
  const value = params[Number(token.text.slice(1)) - 1];
  return typeof value === "string" ? value : JSON.stringify(value);
}
