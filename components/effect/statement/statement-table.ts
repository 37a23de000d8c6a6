// Lays out a statement's values as rows and columns.

import { groupBy } from "es-toolkit";

import type { EffectField } from "@/lib/engine/capabilities/effect";
import { parametersIn, type SqlToken } from "@/lib/engine/capabilities/sql/sql-tokens";
import type { Translator } from "@/lib/platform/messages/translator";

import { readStatement, singleValueOf, type StatementCell, type StatementOutline } from "./read-statement";

/** Values, and the pieces of SQL between them. */
export type CellContent = (EffectField | string)[];

export interface StatementTable {
  outline: StatementOutline | null;
  /** A column without a clause is a parameter whose place is not certain. */
  columns: { clause?: StatementCell["clause"]; label: string }[];
  rows: CellContent[][];
}

export function toStatementTable(
  t: Translator,
  { value: sql, name: dialect }: { value: string; name?: string },
  values: EffectField[],
): StatementTable {
  // A very long list of values is stored as one text without a name, and can't be laid out.
  const outline = values.every(({ name }) => name) ? readStatement(sql, dialect === "mysql") : null;
  const tuples = outline?.rows ?? [[]];
  const placed = new Set(parametersIn(tuples.flat().flatMap(({ value }) => value)).map(({ text }) => text));
  const others = [...new Set(values.map(({ name }) => name))].filter((name) => !placed.has(name));
  const sets = values.length > 0 ? Object.values(groupBy(values, ({ row }) => row ?? 0)) : [[]];
  const rows = sets.flatMap((set) => {
    const byName = new Map(set.map((field) => [field.name, field]));
    return tuples.map((cells) => [
      ...cells.map(({ value }) => contentOf(sql, value, byName)),
      ...others.map((name) => [byName.get(name) ?? ""]),
    ]);
  });
  return {
    outline,
    columns: [
      ...tuples[0]!.map(({ clause, label }) => ({ clause, label: t(label) })),
      ...others.map((name) => ({ label: name || t("All values") })),
    ],
    rows,
  };
}

function contentOf(sql: string, tokens: SqlToken[], values: Map<string, EffectField>): CellContent {
  const single = singleValueOf(tokens);
  if (single?.kind === "parameter") return [values.get(single.text) ?? single.text];
  // MySQL reads a backslash as an escape, so such a text is shown as it is written.
  if (single?.text.startsWith("'") && !single.text.includes("\\"))
    return [{ part: "statement", name: "", value: single.text.slice(1, -1).replaceAll("''", "'") }];
  const content: CellContent = [];
  let position = tokens[0]?.start ?? 0;
  for (const { text, start, end } of parametersIn(tokens)) {
    content.push(sql.slice(position, start), values.get(text) ?? text);
    position = end;
  }
  return [...content, sql.slice(position, tokens.at(-1)?.end ?? 0)].filter(Boolean);
}

/** The column of each value that fills exactly one cell on its own, and the row if there are several. */
export function placesOf({
  columns,
  rows,
}: StatementTable): Map<EffectField, { label?: string; row?: number }> {
  const places = new Map<EffectField, { label?: string; row?: number }>();
  for (const [index, cells] of rows.entries())
    for (const [column, content] of cells.entries())
      for (const field of content.filter((piece) => typeof piece !== "string")) {
        const [earlier, row] = [places.get(field), rows.length > 1 ? index + 1 : undefined];
        const label = content.length === 1 ? columns[column]!.label : undefined;
        places.set(
          field,
          earlier
            ? {
                label: earlier.label === label ? label : undefined,
                row: earlier.row === row ? row : undefined,
              }
            : { label, row },
        );
      }
  return places;
}
