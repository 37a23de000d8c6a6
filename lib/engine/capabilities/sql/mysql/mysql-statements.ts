// Reads what kind a statement is. Only known kinds are sent, and the server decides whether a query really only reads.

import type { CallError } from "@/lib/engine/sandbox/channel";

import type { TransactionState } from "../sql-dialect";
import { cutTokens, flattenTokens, isToken, parametersIn, type SqlToken, tokenizeSql } from "../sql-tokens";
import { refuse } from "./refusals";

export interface MysqlStatement {
  /** `show` describes the schema or the server, `change` writes rows, and `schema` commits by itself. */
  kind: "query" | "show" | "change" | "schema" | "call" | "set" | "use" | TransactionControl;
  /** Without a final semicolon. */
  tokens: SqlToken[];
  /** The same, with the tokens inside brackets. */
  allTokens: SqlToken[];
  placeholders: SqlToken[];
  /** The savepoint that it names, in lower case. */
  savepoint?: string | undefined;
}

type TransactionControl = "begin" | "commit" | "rollback" | "savepoint" | "release";

/** The savepoint that Skillyard's own checks use. */
export const OWN_SAVEPOINT = "skillyard";

const CHANGES = ["insert", "replace", "update", "delete"];
const KINDS: [MysqlStatement["kind"], firstWords: string[]][] = [
  ["query", ["select", "with", "values", "table", "explain"]],
  ["show", ["show", "describe", "desc"]],
  ["change", [...CHANGES, "do"]],
  ["schema", ["create", "alter", "drop", "rename", "truncate", "analyze", "optimize", "grant", "revoke"]],
  ["call", ["call"]],
  ["set", ["set"]],
  ["use", ["use"]],
];
/** Whole statements, in lower case. AND CHAIN, RELEASE and MariaDB's BEGIN NOT ATOMIC are left out. */
const CONTROL: [TransactionControl, RegExp][] = [
  ["begin", /^(begin( work)?|start transaction( ,| read only| read write| with consistent snapshot)*)$/],
  ["commit", /^commit( work)?$/],
  ["rollback", /^rollback( work)?( to( savepoint)? (?<savepoint>\S+))?$/],
  ["savepoint", /^savepoint (?<savepoint>\S+)$/],
  ["release", /^release savepoint (?<savepoint>\S+)$/],
];

/** Throws a refusal for a statement that is never sent. */
export function readMysqlStatement(sql: string): MysqlStatement {
  const written = tokenizeSql(sql, true);
  if (!written) throw refuse("unreadable");
  const tokens = written.slice(0, written.findLastIndex((token) => !isToken(token, ";")) + 1);
  const allTokens = flattenTokens(tokens);
  if (allTokens.some((token) => isToken(token, ";"))) throw refuse("several");
  const [first] = tokens;
  if (isToken(first, "load") || hasWords(allTokens, "into", "outfile", "dumpfile")) throw refuse("files");
  if (isToken(first, "lock", "unlock")) throw refuse("lockTables");
  if (hasWords(allTokens, "row_count", "(") || hasWords(allTokens, "show", "warnings", "errors"))
    throw refuse("diagnostics");
  if (isToken(first, "show") && (isToken(tokens[1], "grants") || hasWords(tokens, "create", "user")))
    throw refuse("account");
  return { tokens, allTokens, placeholders: parametersIn(tokens), ...kindOf(tokens) };
}

function kindOf(tokens: SqlToken[]): Pick<MysqlStatement, "kind" | "savepoint"> {
  const [first] = tokens;
  if (first?.kind === "group") return { kind: "query" };
  if (isToken(first, "with") && tokens.some((_, index) => startsChange(tokens, index)))
    return { kind: "change" };
  const [kind] = KINDS.find(([, words]) => isToken(first, ...words)) ?? [];
  if (kind) return { kind };

  const text = tokens.map((token) => token.text.toLowerCase()).join(" ");
  const [control, pattern] = CONTROL.find(([, each]) => each.test(text)) ?? [];
  if (!control) throw refuse("unsupported");
  // The server ignores accents when it compares these names, and outcomes depend on comparing them as it does.
  const savepoint = pattern!.exec(text)!.groups?.savepoint?.replace(/^`(.*)`$/, "$1");
  if (savepoint === OWN_SAVEPOINT || !/^\w*$/.test(savepoint ?? "")) throw refuse("savepoint");
  return { kind: control, savepoint };
}

/** INSERT and REPLACE are functions too, and FOR UPDATE is a lock. */
function startsChange(tokens: SqlToken[], index: number): boolean {
  const isFunction = isToken(tokens[index], "insert", "replace") && tokens[index + 1]?.kind === "group";
  return isToken(tokens[index], ...CHANGES) && !isFunction && !isToken(tokens[index - 1], "for", ".");
}

/** Whether `word` is directly followed by one of `next`, which may be an opening bracket. */
function hasWords(tokens: SqlToken[], word: string, ...next: string[]): boolean {
  return tokens.some(
    (token, index) => isToken(token, word) && next.includes(tokens[index + 1]?.text.toLowerCase() ?? ""),
  );
}

/** A read-only transaction allows shared locks and LAST_INSERT_ID(id), which changes what later statements write. */
export function mayBeRead({ kind, allTokens }: MysqlStatement): boolean {
  const locksRows = hasWords(allTokens, "for", "update", "share") || hasWords(allTokens, "in", "share");
  const setsInsertId = allTokens.some(
    ({ text }, index) => /^`?last_insert_id`?$/i.test(text) && allTokens[index + 1]?.children.length,
  );
  return (kind === "query" || kind === "show") && !locksRows && !setsInsertId;
}

export function assignsVariable({ kind, allTokens }: MysqlStatement): boolean {
  return (kind === "query" || kind === "show") && allTokens.some((token) => isToken(token, ":=", "into"));
}

export function takesNamedLock({ allTokens }: MysqlStatement): boolean {
  return allTokens.some((token) => isToken(token, "get_lock", "release_lock", "release_all_locks"));
}

/** The @ in an account's name, as in 'app'@'%', is not a variable. */
export function usesUserVariable({ allTokens }: MysqlStatement): boolean {
  return allTokens.some(
    ({ kind, text }, index) =>
      kind === "variable" &&
      !text.startsWith("@@") &&
      !["string", "name"].includes(allTokens[index - 1]!.kind),
  );
}

export function returnsRows({ kind, tokens }: MysqlStatement): boolean {
  if (kind === "schema") return isToken(tokens[0], "analyze", "optimize");
  return kind !== "change" || cutTokens(tokens, "returning")[1].length > 0;
}

/** Whether an error can come after a part of the statement has taken effect, with no way to tell. */
export function mayFailHalfway({ kind, tokens }: MysqlStatement): boolean {
  return kind === "call" || (isToken(tokens[0], "drop") && tokens.some((token) => isToken(token, ",")));
}

/** The table that a change names first, as its database and its name. Null for a form that isn't read here. */
export function targetOf({ kind, tokens }: MysqlStatement): [database: string | null, table: string] | null {
  if (kind !== "change" || !isToken(tokens[0], ...CHANGES)) return null;
  const modifiers = ["into", "from", "ignore", "quick", "delayed", "low_priority", "high_priority"];
  return tableAfter(tokens, modifiers);
}

export const nameOf = ({ text }: SqlToken) => text.replace(/^`([^]*)`$/, "$1").replaceAll("``", "`");

/** The table that is named after the statement's first word and any of `words`. */
function tableAfter(tokens: SqlToken[], words: string[]): [database: string | null, table: string] {
  const start = tokens.findIndex((token, index) => index > 0 && !isToken(token, ...words));
  const [first = "", dot, second] = tokens.slice(start, start + 3).map(nameOf);
  return dot === "." && second ? [first, second] : [null, first];
}

/** Whether it creates or drops a temporary table. */
export function isTemporary({ kind, tokens }: MysqlStatement): boolean {
  return kind === "schema" && hasWords(tokens, "temporary", "table", "tables");
}

export function createdTemporaryTable(statement: MysqlStatement): string | undefined {
  if (!isTemporary(statement) || !isToken(statement.tokens[0], "create")) return undefined;
  return tableAfter(statement.tokens, ["or", "replace", "temporary", "table", "if", "not", "exists"])[1];
}

/**
 * Why the statement can't run in this state of the transaction, if it can't. Without autocommit, a schema change may end
 * a transaction that has only read, since the next statement starts another.
 */
export function transactionObstacle(
  statement: MysqlStatement,
  state: TransactionState,
  autocommit = false,
): CallError | undefined {
  const { kind } = statement;
  if (kind === "begin") return state === "written" ? refuse("begin") : undefined;
  if (state === "none") return undefined;
  if (kind === "schema" && state === "open" && !autocommit && !isTemporary(statement)) return undefined;
  return kind === "schema" ? refuse("schemaChange") : kind === "call" ? refuse("call") : undefined;
}
