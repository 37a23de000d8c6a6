// A statement's placeholders are `?`, or `$1` and so on. MySQL's usual drivers write the values into the statement, and
// so does this, so that a placeholder works wherever it does with them.

import { CallError } from "@/lib/engine/sandbox/channel";
import { type Message, msg } from "@/lib/platform/messages/message";

import type { SqlToken } from "../sql-tokens";
import type { Statement } from "../statement";
import { toLiteral } from "./mysql-values";

/** Beside one of these, a value would become part of a name or of another value. */
const JOINS_A_VALUE = /[\w$'"`@.?\u0080-\uFFFF]/;

const invalid = (message: Message) => new CallError("invalid_input", message, "42000");

function replacePlaceholders(
  sql: string,
  placeholders: SqlToken[],
  replace: (placeholder: SqlToken, index: number) => string,
): string {
  let [replaced, done] = ["", 0];
  for (const [index, placeholder] of placeholders.entries()) {
    replaced += sql.slice(done, placeholder.start) + replace(placeholder, index);
    done = placeholder.end;
  }
  return replaced + sql.slice(done);
}

/** Checks that the placeholders fit each set of values, and numbers them. */
export function numberPlaceholders(statements: Statement[], placeholders: SqlToken[]): string {
  const { sql } = statements[0]!;
  if (new Set(placeholders.map(({ text }) => text === "?")).size > 1)
    throw invalid(
      msg("sql_placeholders_mixed", "A statement can't have both ? and another kind of placeholder."),
    );
  if (placeholders.some(({ start, end }) => JOINS_A_VALUE.test(sql.charAt(start - 1) + sql.charAt(end))))
    throw invalid(
      msg(
        "sql_placeholder_not_whole",
        "A placeholder stands for one whole value, and can't stand for a name. Put spaces around it.",
      ),
    );
  const numbers = placeholders.map(({ text }, index) => (text === "?" ? index + 1 : Number(text.slice(1))));
  const count = new Set(numbers).size;
  if (numbers.some((number) => number < 1 || number > count))
    throw invalid(
      msg(
        "sql_placeholder_missing",
        "A placeholder is missing, or is inside quotes or a comment. Write each one without quotes.",
      ),
    );
  const misfit = statements.find(({ params }) => params.length !== count);
  if (misfit)
    throw invalid(
      msg(
        "sql_placeholder_count",
        "The number of values ({values}) does not match the number of placeholders outside quotes and comments ({placeholders}).",
        { values: misfit.params.length, placeholders: count },
      ),
    );
  return replacePlaceholders(sql, placeholders, (_, index) => `$${numbers[index]}`);
}

/** For a statement whose placeholders are numbered. A list works as `IN ?` and `IN (?)`, and a list of rows as `VALUES ?`. */
export function fillPlaceholders({ sql, params, types, hints }: Statement, placeholders: SqlToken[]): string {
  return replacePlaceholders(sql, placeholders, ({ text, start, end }) => {
    const index = Number(text.slice(1)) - 1;
    const literal = toLiteral(params[index]!, hints?.[index] || types[index]);
    if (!Array.isArray(params[index])) return literal;
    const before = sql.slice(0, start).trimEnd();
    const hasBrackets = before.endsWith("(") && sql.slice(end).trimStart().startsWith(")");
    const isRows = /\bvalues$/i.test(before.slice(-7)) && Array.isArray(params[index][0]);
    return hasBrackets || isRows ? literal.slice(1, -1) : literal;
  });
}
