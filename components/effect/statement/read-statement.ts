// Finds the column that each value of an INSERT, UPDATE or DELETE belongs to. It reads only the usual forms, and gives up on
// the rest, because a wrong column would mislead an approver.

import {
  cutTokens,
  isToken,
  splitTokens,
  type SqlToken,
  tokenizeSql,
} from "@/lib/engine/capabilities/sql/sql-tokens";
import { type Message, msg, phrase, verbatim } from "@/lib/platform/messages/message";

export interface StatementCell {
  /** `conflict` is what an upsert sets in a row that exists. */
  clause: "insert" | "set" | "where" | "conflict";
  /** A column, with its comparison in a condition. */
  label: Message;
  value: SqlToken[];
}

export interface StatementOutline {
  verb: "insert" | "update" | "delete";
  table: string;
  /** One list for each row in VALUES, all with the same labels. Other statements have one list. */
  rows: StatementCell[][];
  /** What an INSERT does if the row exists. */
  onConflict?: "skip" | "update";
}

const IS_NOT = phrase("{column} is not");
const COMPARISONS: Record<string, Message> = {
  "=": phrase("{column} is"),
  "<>": IS_NOT,
  "!=": IS_NOT,
  "<": phrase("{column} is less than"),
  "<=": phrase("{column} is at most"),
  ">": phrase("{column} is more than"),
  ">=": phrase("{column} is at least"),
};
/** Words that look like a column, and are not one. */
const NOT_A_COLUMN = /^(true|false|null|not|user|current_\w+|session_user|system_user|localtime(stamp)?)$/i;

export function readStatement(sql: string, isMysql = false): StatementOutline | null {
  const [tokens = [], ...others] = splitTokens(tokenizeSql(sql, isMysql) ?? [], ";");
  if (others.flat().length > 0) return null;
  const [statement] = cutTokens(tokens, "returning");
  return isMysql ? readMysql(statement) : readStandard(statement);
}

function readStandard([first, second, ...rest]: SqlToken[]): StatementOutline | null {
  if (isToken(first, "insert") && isToken(second, "into")) return readInsert(rest);
  if (isToken(first, "update") && second) return readUpdate([second, ...rest]);
  return isToken(first, "delete") && isToken(second, "from") ? readDelete(rest) : null;
}

/** Takes off what only MySQL has, and reads the rest as usual. */
function readMysql(tokens: SqlToken[]): StatementOutline | null {
  if (isToken(tokens[0], "insert")) return readMysqlInsert(tokens.slice(1));
  // Each of these would be taken for the table's name, or dropped from it.
  const [target] = cutTokens(tokens, "set", "where");
  if (target.some((token) => isToken(token, "ignore", "low_priority", "only", "join", "straight_join", ",")))
    return null;
  const [statement, order] = cutTokens(tokens, "order", "limit");
  const outline = readStandard(statement);
  if (order.some((token) => isToken(token, "limit")))
    outline?.rows[0]!.push({ clause: "where", label: msg("sql_limit_label", "Limit"), value: order });
  return outline;
}

function readMysqlInsert(tokens: SqlToken[]): StatementOutline | null {
  const ignores = isToken(tokens[0], "ignore");
  const [start, upsert] = cutTokens(tokens.slice(ignores ? 1 : 0), "on");
  const insert = isToken(start[0], "into") ? start.slice(1) : start;
  if (isToken(insert[0], "low_priority", "high_priority", "delayed", "only")) return null;
  // `INSERT INTO t SET a = 1` has the form of an UPDATE.
  const outline = cutTokens(insert, "set")[1].length > 0 ? readUpdate(insert) : readInsert(insert);
  const updates = upsert.length > 0 ? readAssignments(upsert.slice(4), "conflict") : [];
  if (!outline || !updates || (upsert.length > 0 && !isToken(upsert[1], "duplicate"))) return null;
  const rows = outline.rows.map((cells) => [
    ...cells.map((cell): StatementCell => ({ ...cell, clause: "insert" })),
    ...updates,
  ]);
  const onConflict = upsert.length > 0 ? "update" : ignores ? "skip" : undefined;
  return { verb: "insert", table: outline.table, rows, onConflict };
}

function readInsert(tokens: SqlToken[]): StatementOutline | null {
  const [head, afterHead] = cutTokens(tokens, "values");
  const [values, conflict] = cutTokens(afterHead.slice(1), "on");
  const table = tableOf(head.slice(0, -1));
  const columns = itemsOf(head.slice(-1))?.map(nameOf);
  const tuples = splitTokens(values, ",").map(itemsOf);
  if (!table || !columns?.every(Boolean) || tuples.some((tuple) => tuple?.length !== columns.length))
    return null;

  const [, action, set, ...assignments] = cutTokens(conflict, "do")[1];
  const onConflict = isToken(action, "nothing") ? "skip" : isToken(set, "set") ? "update" : undefined;
  const [changes, where] = cutTokens(assignments, "where");
  const updates = onConflict === "update" ? readAssignments(changes, "conflict") : [];
  if (!updates || (conflict.length > 0 && !onConflict)) return null;
  if (where.length > 0) updates.push({ clause: "conflict", label: phrase("Only if"), value: where.slice(1) });
  const rows = tuples.map((tuple) => [
    ...tuple!.map((value, index): StatementCell => ({
      clause: "insert",
      label: verbatim(columns[index]!),
      value,
    })),
    ...updates,
  ]);
  return { verb: "insert", table, rows, onConflict };
}

function readUpdate(tokens: SqlToken[]): StatementOutline | null {
  const [head, afterHead] = cutTokens(tokens, "set");
  const [assignments, where] = cutTokens(afterHead.slice(1), "from", "where");
  const [table, cells] = [tableOf(head), readAssignments(assignments, "set")];
  // With FROM, other tables decide which rows change.
  if (!table || !cells || isToken(where[0], "from")) return null;
  return { verb: "update", table, rows: [[...cells, ...readConditions(where.slice(1))]] };
}

function readDelete(tokens: SqlToken[]): StatementOutline | null {
  const [head, where] = cutTokens(tokens, "using", "where");
  const table = tableOf(head);
  if (!table || isToken(where[0], "using")) return null;
  return { verb: "delete", table, rows: [readConditions(where.slice(1))] };
}

function readAssignments(tokens: SqlToken[], clause: StatementCell["clause"]): StatementCell[] | null {
  const cells: StatementCell[] = [];
  for (const assignment of splitTokens(tokens, ",")) {
    const [target, [, ...value]] = cutTokens(assignment, "=");
    // Either `a = 1` or `(a, b) = (1, 2)`.
    const columns = (itemsOf(target) ?? [target]).map(nameOf);
    const values = itemsOf(target) ? itemsOf(value) : [value];
    if (!columns.every(Boolean) || values?.length !== columns.length || value.length === 0) return null;
    if (itemsOf(target) && isToken(values[0]![0], "select", "with", "values", "table")) return null;
    cells.push(...values.map((each, index) => ({ clause, label: verbatim(columns[index]!), value: each })));
  }
  return cells;
}

/** The conditions that must all hold. With OR (in MySQL also ||), XOR, BETWEEN or CASE, an AND doesn't separate them. */
function readConditions(tokens: SqlToken[]): StatementCell[] {
  if (tokens.length === 0) return [];
  const isWhole = tokens.some((token) => isToken(token, "or", "xor", "||", "between", "case"));
  return (isWhole ? [tokens] : splitTokens(tokens, "and")).map((condition) => {
    const [left, [operator, ...value]] = cutTokens(condition, ...Object.keys(COMPARISONS));
    const column = nameOf(left);
    // Only a single value: in `a = $1 IS FALSE`, what follows reverses the comparison.
    return operator && column && !NOT_A_COLUMN.test(column) && singleValueOf(value)
      ? { clause: "where", label: { ...COMPARISONS[operator.text]!, params: { column } }, value }
      : { clause: "where", label: phrase("Condition"), value: condition };
  });
}

/** Casts that keep a value as it reads. One to `int` or `date` may cut it, so that one stays in view. */
const PLAIN_CASTS = ["text", "uuid", "json", "jsonb", "numeric", "boolean", "timestamptz"];

/** The parameter or constant that an expression consists of, if that is all. */
export function singleValueOf([value, cast, type, ...rest]: SqlToken[]): SqlToken | null {
  const isPlain = !cast || (isToken(cast, "::") && isToken(type, ...PLAIN_CASTS) && rest.length === 0);
  const isValue =
    value && (["parameter", "string", "number"].includes(value.kind) || isToken(value, "true", "false"));
  return isPlain && isValue ? value : null;
}

/** The items of a list in round brackets, if the tokens are just that. */
function itemsOf(tokens: SqlToken[]): SqlToken[][] | undefined {
  const [group] = tokens;
  if (tokens.length !== 1 || group!.kind !== "group" || group!.text !== "(") return undefined;
  const items = splitTokens(group!.children, ",");
  return items.every((item) => item.length > 0) ? items : undefined;
}

/** A name such as `amount` or `billing."Refunds"`, without its quotes. */
function nameOf(tokens: SqlToken[]): string | null {
  const isName = tokens.every((token, index) =>
    index % 2 === 1 ? isToken(token, ".") : token.kind === "word" || token.kind === "name",
  );
  if (!isName || tokens.length % 2 === 0) return null;
  // Quotes stay around a name with spaces or punctuation, so that it can't pass for a label of ours.
  return tokens.map(({ text }) => text.replace(/^["`]([\p{L}\p{N}_]+)["`]$/u, "$1")).join("");
}

/** Reads `[ONLY] table [[AS] alias]`. */
function tableOf(tokens: SqlToken[]): string | null {
  const named = cutTokens(isToken(tokens[0], "only") ? tokens.slice(1) : tokens, "as")[0];
  return nameOf(named) ?? (nameOf(named.slice(-1)) && nameOf(named.slice(0, -1)));
}
