import { expect, test } from "vitest";

import type { EffectField } from "@/lib/engine/capabilities/effect";
import { inEnglish } from "@/lib/platform/messages/translator";

import { placesOf, toStatementTable } from "./statement-table";

const valuesOf = (...sets: string[][]): EffectField[] =>
  sets.flatMap((set, row) =>
    set.map((value, index) => ({ part: "value", name: `$${index + 1}`, value, row })),
  );

/** Each row as "label: content", with values in angle brackets. */
function describeTable(statement: { value: string; name?: string }, sets: string[][]): string[] {
  const { columns, rows } = toStatementTable(inEnglish, statement, valuesOf(...sets));
  return rows.map((cells) =>
    cells
      .map((content) =>
        content.map((piece) => (typeof piece === "string" ? piece : `<${piece.value}>`)).join(""),
      )
      .map((text, index) => `${columns[index]!.label}: ${text}`)
      .join("; "),
  );
}

const describeRows = (sql: string, ...sets: string[][]) => describeTable({ value: sql }, sets);

test.each([
  ["INSERT INTO refunds (name, amount) VALUES ($2, $1) RETURNING id;", "name: <B>; amount: <A>"],
  ['insert into s."T" as t ("Name", "a is") values ($1::text, $2::int)', 'Name: <A>; "a is": <B>::int'],
  [
    "INSERT INTO t (a, b, c, d) VALUES ('it''s, $1', 40000, f($1, 2), $2 * 100)",
    "a: <it's, $1>; b: 40000; c: f(<A>, 2); d: <B> * 100",
  ],
  [
    "INSERT INTO t (a, /* x, */ b) VALUES (-- $2,\n $1, $q$ $2, ) $q$ || $2)",
    "a: <A>; b: $q$ $2, ) $q$ || <B>",
  ],
  ["INSERT INTO t (a, b) VALUES (ARRAY[$1, 1], $2)", "a: ARRAY[<A>, 1]; b: <B>"],
  [
    "INSERT INTO t (a) VALUES ($1) ON CONFLICT (a) DO UPDATE SET b = $2 WHERE t.b > 0",
    "a: <A>; b: <B>; Only if: t.b > 0",
  ],
  ["INSERT INTO t (a) VALUES ($1) RETURNING $2", "a: <A>; $2: <B>"],
  ["UPDATE ONLY t x SET a = a + $1 WHERE x.id = $2 AND n <= 5", "a: a + <A>; x.id is: <B>; n is at most: 5"],
  ["UPDATE t SET (a, b) = ($2, $1)", "a: <B>; b: <A>"],
  ["UPDATE t SET a = b IS DISTINCT FROM $1 WHERE t.and = $2", "a: b IS DISTINCT FROM <A>; t.and is: <B>"],
  ["DELETE FROM t WHERE a = $1 AND b = $2 OR true", "Condition: a = <A> AND b = <B> OR true"],
  ["DELETE FROM t WHERE a BETWEEN $1 AND b = $2", "Condition: a BETWEEN <A> AND b = <B>"],
  [
    "DELETE FROM t WHERE NOT a = $1 AND b = $2 IS FALSE",
    "Condition: NOT a = <A>; Condition: b = <B> IS FALSE",
  ],
  ["DELETE FROM t WHERE true = $1 AND id IN ($2)", "Condition: true = <A>; Condition: id IN (<B>)"],
])("the values of %j stand beside their columns", (sql, expected) => {
  expect(describeRows(sql, ["A", "B"])).toEqual([expected]);
});

test.each([
  "INSERT INTO t VALUES ($1, $2)",
  "INSERT INTO t (a, b) SELECT $2, $1",
  "INSERT INTO t (a, b) VALUES ($1, $2) UNION SELECT 1, 2",
  "INSERT INTO t (a, b) VALUES ($1, $2), (1)",
  "INSERT INTO t (a[1], b) VALUES ($1, $2)",
  "INSERT INTO t (a, b) VALUES ($1, $2); DELETE FROM t",
  "INSERT INTO t (a, b) VALUES (/* /* */ $1, $2) -- */ $2, $1)",
  "INSERT INTO t (a, b) VALUES (E'\\', $1) --', $2)",
  'INSERT INTO t (U&"\\0061", b) VALUES ($1, $2)',
  "WITH gone AS (DELETE FROM u) INSERT INTO t (a, b) VALUES ($1, $2)",
  "UPDATE t SET a = $1 FROM u WHERE u.id = $2",
  "UPDATE t SET (a, b) = (SELECT $1, $2 WHERE false)",
  "DELETE FROM t USING u WHERE a = $1 AND b = $2",
  "SELECT pay($1, $2)",
  `UPDATE t SET a = ${"(".repeat(20_000)}$1${")".repeat(20_000)}, b = $2`,
])("no column is guessed in statement %#", (sql) => {
  expect(describeRows(sql, ["A", "B"])).toEqual(["$1: <A>; $2: <B>"]);
  expect(toStatementTable(inEnglish, { value: sql }, []).outline).toBeNull();
});

test("each row of VALUES and each set of values is a row", () => {
  const sql = "INSERT INTO t (a) VALUES ($1), ($2)";
  expect(describeRows(sql, ["A", "B"], ["C", "D"])).toEqual(["a: <A>", "a: <B>", "a: <C>", "a: <D>"]);
  const values = valuesOf(["A", "B"], ["C", "D"]);
  expect(placesOf(toStatementTable(inEnglish, { value: sql }, values)).get(values[2]!)).toEqual({
    label: "a",
    row: 3,
  });
});

test("values that were stored as one text are not laid out", () => {
  const table = toStatementTable(inEnglish, { value: "INSERT INTO t (a) VALUES ($1)" }, [
    { part: "value", name: "", value: "[1]\n[2]" },
  ]);
  expect(table).toMatchObject({
    outline: null,
    columns: [{ label: "All values" }],
    rows: [[[{ value: "[1]\n[2]" }]]],
  });
});

test("a value that is used in a formula or in two columns is named for neither", () => {
  const values = valuesOf(["A", "B"]);
  const places = placesOf(
    toStatementTable(inEnglish, { value: "UPDATE t SET a = $1, b = $1, c = c - $2" }, values),
  );
  expect(values.map((field) => places.get(field)?.label)).toEqual([undefined, undefined]);
});

test.each([
  ["INSERT INTO `refunds` (`name`, `a is`) VALUES ($2, $1)", "name: <B>; `a is`: <A>"],
  ["INSERT IGNORE t SET a = $1, b = $2 # , c = 1", "a: <A>; b: <B>"],
  ["INSERT INTO t (a) VALUES ($1) ON DUPLICATE KEY UPDATE b = b + $2", "a: <A>; b: b + <B>"],
  [
    String.raw`UPDATE t SET a = 'x\', b = ', c = $1 WHERE "d" = $2`,
    String.raw`a: 'x\', b = '; c: <A>; Condition: "d" = <B>`,
  ],
  [
    "UPDATE t SET a = a --$1 WHERE b = $2 ORDER BY c LIMIT 1",
    "a: a --<A>; b is: <B>; Limit: ORDER BY c LIMIT 1",
  ],
  ["DELETE FROM t WHERE a = $1 AND b = $2 || c", "Condition: a = <A> AND b = <B> || c"],
  ["DELETE FROM t WHERE a = $1 AND b = $2 XOR c", "Condition: a = <A> AND b = <B> XOR c"],
  ["UPDATE IGNORE t SET a = $1 WHERE b = $2", "$1: <A>; $2: <B>"],
  ["UPDATE t AS x JOIN u ON x.id = u.id SET u.a = $1 WHERE b = $2", "$1: <A>; $2: <B>"],
  ["UPDATE t SET a = $1 /*! , b = 1 */ WHERE c = $2", "$1: <A>; $2: <B>"],
  ["REPLACE INTO t (a, b) VALUES ($1, $2)", "$1: <A>; $2: <B>"],
])("reads MySQL's %s", (sql, row) => {
  expect(describeTable({ name: "mysql", value: sql }, [["A", "B"]])).toEqual([row]);
});
