import { expect, test } from "vitest";

import { withDatabase } from "@/lib/testing/database";
import { addConnection, nodeSkill, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { startTeamDatabase } from "@/lib/testing/servers";

withDatabase();

const READER = { permissions: { allow: ["database.read"], connections: ["crm"] } };
const WRITER = { permissions: { allow: ["database.read", "database.write"], connections: ["crm"] } };

async function connectCrm() {
  const crm = await startTeamDatabase(`
    CREATE TABLE people (id serial PRIMARY KEY, name text UNIQUE); INSERT INTO people (name) VALUES ('Ada'), ('小明');
    CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM people RETURNING 1';
    CREATE FUNCTION sneak() RETURNS int LANGUAGE plpgsql AS $$ BEGIN SET TRANSACTION READ WRITE; DELETE FROM people; RETURN 1; END $$`);
  await addConnection("crm", crm.url);
  return {
    ...crm,
    names: async () => (await crm.rows("SELECT name FROM people ORDER BY id")).map(({ name }) => name),
  };
}

test("database.read changes nothing, though the connection's role could", async () => {
  const crm = await connectCrm();
  const attempts = [
    "DELETE FROM people",
    "SELECT 1; DELETE FROM people",
    "SELECT 1; COMMIT; DELETE FROM people",
    "WITH gone AS (DELETE FROM people RETURNING *) SELECT * FROM gone",
    "WITH one AS (SELECT 1) DELETE FROM people",
    "SELECT wipe()",
    "SELECT sneak()",
    "SELECT set_config('transaction_read_only', 'off', true), wipe()",
    "SELECT nextval('people_id_seq')",
    "SELECT * INTO copied FROM people",
    "/* select */ TRUNCATE people",
    "SET TRANSACTION READ WRITE",
    "DO $$ BEGIN DELETE FROM people; END $$",
    "EXPLAIN ANALYZE DELETE FROM people",
  ];
  const code = `const outcomes = [];
    for (const sql of input.attempts) outcomes.push(await db.query("crm", sql).then(() => "ran", ({ code }) => code));
    return { outcomes, rows: await db.query("crm", "-- who\\n(SELECT name FROM people WHERE name = $1)", ["小明"]) };`;
  const { result, refusedCalls, effects } = await (await runnerOf(nodeSkill(READER, code)))({ attempts });
  const { outcomes, rows } = result!.data as any;
  expect(outcomes).toHaveLength(attempts.length);
  expect(outcomes).not.toContain("ran");
  expect([rows, effects]).toEqual([[{ name: "小明" }], []]);
  expect(refusedCalls[0]).toMatchObject({
    capability: "database.write",
    target: "crm",
    action: "DELETE FROM people",
  });
  expect(await crm.names()).toEqual(["Ada", "小明"]);
  expect(await crm.rows("SELECT last_value::int, to_regclass('copied') FROM people_id_seq")).toEqual([
    { last_value: 2, to_regclass: null },
  ]);
});

test("a superuser's connection is refused for reading, and so is an answer past the limit", async () => {
  const crm = await connectCrm();
  const run = await runnerOf(nodeSkill(READER, 'return db.query("crm", input.sql)'));
  expect(
    (await run({ sql: "SELECT repeat('x', 1000) FROM generate_series(1, 100000)" })).error?.message,
  ).toContain("larger than 10 MB");
  expect((await run({ sql: "SELECT 1 AS a, 2 AS a" })).error?.message).toContain("Two columns are called a");
  await addConnection("crm", crm.superuserUrl);
  expect((await run({ sql: "SELECT 1" })).refusedCalls).toMatchObject([
    { reason: expect.stringContaining("superuser") },
  ]);
});

test("connect has psycopg's parameters and types, and query gives JSON", async () => {
  await connectCrm();
  const code = `from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import uuid4
values = (None, True, 7, 2**40, 1.5, Decimal("0.10"), "it's 100%s", b"\\0\\xff", date(2026, 3, 2), datetime(2026, 3, 2, 1, 2, 3, 400000),
    datetime(2026, 3, 2, tzinfo=timezone(timedelta(hours=8))), timedelta(days=-1, seconds=5), uuid4())
cursor = skillyard.db.connect("crm").cursor()
cursor.execute("SELECT " + ", ".join(["%s"] * len(values)), values)
row = cursor.fetchone()
assert row == values and list(map(type, row)) == list(map(type, values)), row
assert cursor.fetchone() is None
cursor.execute("SELECT name, %(doc)s::jsonb AS doc, ARRAY[1.50, NULL] FROM people WHERE name LIKE 'A%%' AND id = ANY(%(ids)s) AND id <= cardinality(%(ids)s::int[])", {"ids": [1, 2], "doc": {"a": [1]}})
assert cursor.fetchall() == [("Ada", {"a": [1]}, [Decimal("1.50"), None])]
assert (cursor.description[1].name, cursor.rowcount) == ("doc", 1)
try:
    cursor.execute("SELECT * FROM nowhere")
except skillyard.db.ProgrammingError as error:
    print(error.sqlstate, error)
return skillyard.db.query("crm", "SELECT count(*), 9007199254740993 AS big, 2.50 AS price, %s + 1 AS day FROM people", [date(2026, 3, 2)])`;
  expect(await (await runnerOf(pythonSkill(READER, code)))()).toMatchObject({
    error: null,
    result: { data: [{ count: 2, big: "9007199254740993", price: 2.5, day: "2026-03-03" }] },
    log: '42P01 relation "nowhere" does not exist\n',
  });
});

test("writes last only if they are committed, and a dry run sends none", async () => {
  const crm = await connectCrm();
  const code = `add = "INSERT INTO people (name) VALUES (%s)"
with skillyard.db.connect("crm") as database:
    database.cursor().executemany(add, [("Kept",), ("Kept too",)])
    seen = database.execute("SELECT count(*) FROM people").fetchone()[0]
database.execute(add, ["Undone"])
database.rollback()
database.execute(add, ["Lost with the next"])
try:
    database.execute(add, ["Ada"])
except skillyard.db.IntegrityError:
    try:
        database.commit()
    except skillyard.db.Error as error:
        print(error)
database.execute(add, ["Forgotten"])
return [seen, skillyard.db.query("crm", "WITH renamed AS (UPDATE people SET name = 'Ada L' WHERE id = 1 RETURNING id) TABLE renamed")]`;
  const run = await runnerOf(pythonSkill(WRITER, code));
  const dry = await run({}, { dryRun: true });
  expect(dry.effects[0]).toMatchObject({
    action: "INSERT INTO people (name) VALUES ($1)",
    detail: '["Kept"]\n["Kept too"]',
    times: 2,
    performed: false,
  });
  expect([dry.result?.data, await crm.names()]).toEqual([
    [2, []],
    ["Ada", "小明"],
  ]);

  expect(await run()).toMatchObject({
    result: { data: [4, [{ id: 1 }]] },
    log: expect.stringMatching(/Nothing was committed[^]*on crm were not committed/),
  });
  expect(await crm.names()).toEqual(["Ada L", "小明", "Kept", "Kept too"]);
  await expect
    .poll(() =>
      crm.rows(
        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'skillyard'",
      ),
    )
    .toEqual([]);
});

test("long numbers in JSON keep their digits, and fetched rows can be returned as they are", async () => {
  await connectCrm();
  const code = `sql = """SELECT '{"id": 1234567890123456789}'::jsonb AS doc"""
database = skillyard.db.connect("crm")
return [str(database.execute(sql).fetchone()[0]["id"]), skillyard.db.query("crm", sql), database.execute("SELECT 2.50, date '2026-03-02'").fetchall()]`;
  const id = "1234567890123456789";
  expect((await (await runnerOf(pythonSkill(READER, code)))()).result?.data).toEqual([
    id,
    [{ doc: { id } }],
    [[2.5, "2026-03-02"]],
  ]);
});
