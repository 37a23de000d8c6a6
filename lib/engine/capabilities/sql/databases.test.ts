import fs from "node:fs";

import pg from "pg";
import { expect, onTestFinished, test } from "vitest";

import { setConnection } from "@/lib/features/connections/set-connection";
import { tryConnection } from "@/lib/features/connections/try-connection";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { askedAbout, startBank } from "@/lib/testing/bank";
import { withDatabase } from "@/lib/testing/database";
import { startPgBouncer } from "@/lib/testing/pgbouncer";
import { addConnection, approveAndRun, nodeSkill, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { allowPrivate, startTeamDatabase } from "@/lib/testing/servers";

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
    "SELECT set_config('transaction_read_only', NULL, true), wipe()",
    "SELECT lo_from_bytea(0, 'a large object')",
    "/* /* */ SET x */ DELETE FROM people",
    "SELECT nextval('people_id_seq')",
    "SELECT * INTO copied FROM people",
    "/* select */ TRUNCATE people",
    "SET TRANSACTION READ WRITE",
    "DO $$ BEGIN DELETE FROM people; END $$",
    "EXPLAIN ANALYZE DELETE FROM people",
  ];
  const code = `const outcomes = [];
    for (const sql of input.attempts) outcomes.push(await db.query("crm", sql).then(() => "ran", ({ code }) => code));
    return { outcomes, rows: await db.query("crm", "-- who\\n(SELECT name FROM people AS dataset_config WHERE name = $1)", ["小明"]) };`;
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
  expect([await crm.names(), await crm.rows("SELECT FROM pg_largeobject")]).toEqual([["Ada", "小明"], []]);
  expect(await crm.rows("SELECT last_value::int, to_regclass('copied') FROM people_id_seq")).toEqual([
    { last_value: 2, to_regclass: null },
  ]);
});

test("a superuser's connection is refused for reading, and so is an answer past the limit", async () => {
  const crm = await connectCrm();
  const run = await runnerOf(nodeSkill(READER, 'return db.query("crm", input.sql)'));
  expect(
    (await run({ sql: "SELECT repeat('x', 1000) FROM generate_series(1, 100000)" })).error?.message,
  ).toContain("limit of 10 MB");
  expect((await run({ sql: "SELECT 1 AS a, 2 AS a" })).error?.message).toContain("Two columns are named a");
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
    effects: [
      { times: 2, outcome: "delivered", error: null },
      { detail: '["Undone"]', outcome: "failed", error: "The transaction was rolled back." },
      { detail: '["Lost with the next"]', outcome: "failed" },
      { detail: '["Ada"]', outcome: "failed", error: expect.stringContaining("duplicate key") },
      { detail: '["Forgotten"]', outcome: "failed", error: "The transaction was never committed." },
      { outcome: "delivered" },
    ],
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

test("a lock that a query takes is held until its transaction ends, so concurrent updates are not lost", async () => {
  const bank = await startTeamDatabase("CREATE TABLE account AS SELECT 100 AS balance");
  await addConnection("crm", bank.url);
  const code = `with skillyard.db.connect("crm") as database:
    database.execute("SELECT pg_advisory_xact_lock(1)")
    [(balance,)] = database.execute("SELECT balance FROM account")
    database.execute("UPDATE account SET balance = %s", [balance + 10])`;
  const run = await runnerOf(pythonSkill(WRITER, code));
  // Writes are held up until both runs have got as far as they can.
  await bank.rows("BEGIN; LOCK TABLE account IN SHARE MODE");
  const waiting = async () =>
    (
      await bank.rows(
        "SELECT FROM pg_locks WHERE NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())",
      )
    ).length;
  const first = run();
  await expect.poll(waiting).toBe(1);
  const second = run();
  await expect.poll(waiting).toBe(2);
  await bank.rows("COMMIT");
  await Promise.all([first, second]);
  expect(await bank.rows("TABLE account")).toEqual([{ balance: 120 }]);
});

test("settings, snapshots and errors last as long as in Postgres, for a reader too", async () => {
  const { url } = await startTeamDatabase(`
    CREATE TABLE sales AS SELECT * FROM (VALUES ('a', 10), ('a', 20), ('b', 5)) AS given (tenant, amount);
    ALTER TABLE sales ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
    CREATE POLICY own ON sales USING (tenant = current_setting('app.tenant', true))`);
  await addConnection("crm", url);
  const code = `total = "SELECT coalesce(sum(amount), 0) AS total FROM sales"
database = skillyard.db.connect("crm")
one = lambda sql, *params: database.execute(sql, params or None).fetchone()[0]
one("SELECT set_config(%s, %s, true)", "app.tenant", "a")
seen = [one(total), one("SELECT txid_current()") == one("SELECT txid_current()")]
database.commit()
database.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
seen += [one(total), one("SHOW transaction_isolation")]
database.execute("SET LOCAL app.tenant = 'b'")
database.execute("SAVEPOINT before")
for sql in ["SELECT 1 / 0", total]:
    try:
        one(sql)
    except skillyard.db.Error as error:
        seen.append(error.sqlstate)
database.execute("ROLLBACK TO before")
skillyard.db.query("crm", "SELECT set_config('app.tenant', 'a', false)")
return [*seen, one(total), skillyard.db.query("crm", total)]`;
  expect(await (await runnerOf(pythonSkill(READER, code)))()).toMatchObject({
    result: { data: [30, true, 0, "repeatable read", "22012", "25P02", 5, [{ total: 30 }]] },
    effects: [],
    log: "",
  });
});

test("NOTIFY is an effect: delivered on commit, and never by a reader or a dry run", async () => {
  const crm = await startTeamDatabase(
    "CREATE FUNCTION announce(text) RETURNS void LANGUAGE sql AS $$ SELECT pg_notify('news', $1) $$",
  );
  await addConnection("crm", crm.url);
  const heard: unknown[] = [];
  const listener = new pg.Client(crm.url).on("notification", ({ payload }) => heard.push(payload));
  await listener.connect();
  onTestFinished(() => listener.end());
  await listener.query("LISTEN news");
  const code = `const outcomes = [];
    for (const sql of input.statements) outcomes.push(await db.query("crm", sql).then(() => "ran", ({ code }) => code));
    return outcomes;`;

  const attempts = [
    "SELECT pg_notify('news', 'reader')",
    "SELECT announce('reader')",
    "SELECT set_config('trace_' || 'notify', 'off', true), announce('reader')",
    "SELECT set_config('Client_Min_Messages', 'error', true), announce('reader')",
    "SELECT query_to_xml('SELECT set_' || 'config(''trace_notify'', ''off'', true)', true, true, ''), announce('reader')",
  ];
  const read = await runnerOf(nodeSkill({ ...READER, name: "reader" }, code));
  expect((await read({ statements: ["SET client_min_messages = error", ...attempts] })).result?.data).toEqual(
    ["ran", ...attempts.map(() => "permission_denied")],
  );

  const write = await runnerOf(nodeSkill(WRITER, code));
  const statements = [
    "BEGIN",
    "SELECT announce('kept')",
    "SAVEPOINT s",
    "SELECT announce('undone')",
    "ROLLBACK TO s",
    "COMMIT",
    "SELECT pg_notify('news', 'last')",
  ];
  expect((await write({ statements })).effects).toMatchObject([
    { capability: "database.write", outcome: "delivered" },
    { outcome: "failed", error: expect.stringContaining("savepoint") },
    { outcome: "delivered" },
  ]);
  await expect.poll(() => heard).toEqual(["kept", "last"]);
});

test("a connection accepts the URLs that RDS, Neon and Prisma provide", async (context) => {
  const crm = await startTeamDatabase("SELECT");
  await crm.rows(`CREATE SCHEMA "Shop" AUTHORIZATION ${new URL(crm.url).username}`);
  const { url, host, certificateFile } = await startPgBouncer(context, crm.url, { tls: true });
  allowPrivate(host);
  const named = { namespace: "default", name: "crm" };
  const tryWith = async (options: string, certificate?: string) => {
    await execute(setConnection, COMMAND_LINE, { ...named, url: `${url}?${options}`, certificate });
    return (await execute(tryConnection, COMMAND_LINE, named)).message;
  };
  for (const options of [
    "",
    "sslmode=require&channel_binding=prefer",
    `sslmode=verify-ca&sslrootcert=${certificateFile}`,
  ])
    expect(await tryWith(options)).toBe("Connected to the database.");
  expect(await tryWith("sslmode=verify-ca", fs.readFileSync(certificateFile, "utf8"))).toContain("Connected");
  expect(await tryWith("sslmode=verify-full")).toMatch(/self-signed certificate.*To trust this server/);
  expect(await tryWith("channel_binding=require")).toContain("channel_binding is required");
  expect(await tryWith("sslrootcert=missing.pem")).toContain("not point to a certificate file");
  await expect(tryWith("sslmode=on")).rejects.toThrow("sslmode must be one of");
  await expect(tryWith("sslkey=key.pem")).rejects.toThrow("option sslkey is not supported");

  await addConnection(
    "crm",
    `${crm.url}?schema=Shop&pgbouncer=true&connection_limit=1&options=-c%20work_mem%3D5MB`,
  );
  const code = `return db.query("crm", "SELECT current_schema() AS schema, current_setting('work_mem') AS memory")`;
  expect((await (await runnerOf(nodeSkill(READER, code)))()).result?.data).toEqual([
    { schema: "Shop", memory: "5MB" },
  ]);
});

test("a transaction that failed stays failed over a pause, unless it went back to a savepoint", async () => {
  const crm = await connectCrm();
  let run = await (
    await startBank()
  ).python(
    `def start(name):
    database = skillyard.db.connect("crm")
    database.execute("INSERT INTO people (name) VALUES (%s)", [name])
    database.execute("SAVEPOINT earlier")
    try: database.execute("INSERT INTO people (name) VALUES ('Ada')")
    except skillyard.db.IntegrityError: pass
    return database
failed, recovered = start("Half"), start("Kept")
recovered.execute("ROLLBACK TO earlier")
post("/second", {"first": post("/first", {}).get("id")})
recovered.commit()
failed.commit()`,
    WRITER,
  );
  for (let round = 0; round < 2; round++) run = await approveAndRun(run);
  expect(askedAbout(run)).toContain("Nothing was committed");
  expect(await crm.names()).toEqual(["Ada", "小明", "Kept"]);
});
