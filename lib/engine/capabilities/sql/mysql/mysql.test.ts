import fs from "node:fs";
import path from "node:path";

import { generate } from "selfsigned";
import { expect, test } from "vitest";

import { setConnection } from "@/lib/features/connections/set-connection";
import { tryConnection } from "@/lib/features/connections/try-connection";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { askedAbout, startBank, variablesOf } from "@/lib/testing/bank";
import { withDatabase } from "@/lib/testing/database";
import { withMysql } from "@/lib/testing/mysql";
import { addConnection, approveAndRun, nodeSkill, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { allowPrivate, setEnv } from "@/lib/testing/servers";

withDatabase();
const startShop = withMysql();

const READER = { name: "reader", permissions: { allow: ["database.read"], connections: ["shop"] } };
const WRITER = { permissions: { allow: ["database.read", "database.write"], connections: ["shop"] } };

const PEOPLE = `CREATE TABLE people (id int AUTO_INCREMENT PRIMARY KEY, name varchar(50) UNIQUE);
  INSERT INTO people (name) VALUES ('Ada'), ('小明')`;
const NAMES = "SELECT name FROM people ORDER BY id";

/** Sends each statement, which may be a list of it and its values, and returns its rows or its error's message. */
const SEND_EACH = `const answers = [];
  for (const [sql, ...values] of input.statements.map((each) => [each].flat()))
    answers.push(await db.query("shop", sql, values).catch(({ message }) => message));
  return answers;`;

type Case = [statement: string | (string | number)[], answer: RegExp | unknown[]];
const toInput = (cases: Case[]) => ({ statements: cases.map(([statement]) => statement) });
const toAnswers = (cases: Case[]) =>
  cases.map(([, answer]) => (answer instanceof RegExp ? expect.stringMatching(answer) : answer));

test("a read changes nothing, inside a writer's transaction too, though the account could", async (context) => {
  const shop = await startShop(
    context,
    `${PEOPLE}; CREATE TABLE notes (note int) ENGINE = MyISAM;
    CREATE FUNCTION wipe() RETURNS int DETERMINISTIC BEGIN DELETE FROM people; RETURN 1; END;
    CREATE FUNCTION scribble() RETURNS int DETERMINISTIC BEGIN INSERT INTO notes VALUES (1); RETURN 1; END;
    CREATE FUNCTION unlock_session() RETURNS int DETERMINISTIC BEGIN SET SESSION TRANSACTION READ WRITE; RETURN 1; END;
    CREATE VIEW harmless AS SELECT wipe() AS one; CREATE PROCEDURE clear() DELETE FROM people`,
  );
  const file = path.join(shop.folder, "stolen");
  const writes = [
    "SELECT wipe()",
    "SELECT scribble()",
    "SELECT * FROM harmless",
    "SELECT unlock_session(), wipe()",
    "SHOW TABLES WHERE wipe()",
    "SELECT LAST_INSERT_ID(7)",
    "/* select */ DELETE FROM people",
    "WITH one AS (SELECT 1) DELETE FROM people",
    "DO wipe()",
  ];
  const needsWrite = [...writes, "SELECT id FROM people LOCK IN SHARE MODE"].map((sql): Case => [
    sql,
    /not granted database.write/,
  ]);
  const cases: Case[] = [
    ["SELECT REPEAT('x', 6000000) FROM people", /limit of 10 MB/],
    ...needsWrite,
    ["SET SESSION TRANSACTION READ WRITE", []],
    ["START TRANSACTION READ WRITE", []],
    ...needsWrite,
    ["COMMIT", []],
    ["CALL clear()", /not granted database.write/],
    ["TRUNCATE people", /not granted database.write/],
    ["SELECT 1; DELETE FROM people", /more than one statement/],
    ["SELECT 1 --1; DELETE FROM people", /more than one statement/],
    [`SELECT 1 INTO OUTFILE '${file}'`, /read or write a file/],
    [`SELECT 1e0INTO/**/DUMPFILE '${file}'`, /read or write a file/],
    [`SELECT 1 /*!50000 INTO OUTFILE '${file}' */`, /can't be checked/],
    ["SELECT 1 /*M! , wipe() */", /can't be checked/],
    ["SELECT /*+ SET_VAR(sql_mode = ANSI) */ 1", /can't be checked/],
    [`LOAD DATA LOCAL INFILE '${file}' INTO TABLE people`, /read or write a file/],
    ["BEGIN NOT ATOMIC SELECT 1 END", /can't send this kind/],
    ["EXECUTE IMMEDIATE 'DELETE FROM people'", /can't send this kind/],
    ["SET STATEMENT time_zone = '+00:00' FOR DELETE FROM people", /can't change this setting/],
    ["SET time_zone = '+00:00', GLOBAL sql_mode = ''", /can't change this setting/],
    ["SET @a = wipe()", /only a constant/],
    ["SHOW GRANTS", /hash of the connection's password/],
    ["SET NAMES gbk", /always uses UTF-8/],
    ["SET character_set_client = gbk", /always uses UTF-8/],
    ["SET CHARACTER SET gbk", /always uses UTF-8/],
    ["SET CHARACTER SET utf8mb4, character_set_connection = utf8mb4", []],
    [["SET sql_mode = ?", "NO_BACKSLASH_ESCAPES"], /could change how a statement is parsed/],
    ["SET sql_mode = DEFAULT", /could change how a statement is parsed/],
    [["SELECT x? AS a", "41"], /one whole value/],
    [["SELECT '?' AS a", "41"], /number of values \(1\)/],
    [['SELECT ? AS a, "it\'s ?" AS b -- ?', "中\\', wipe() -- "], [{ a: "中\\', wipe() -- ", b: "it's ?" }]],
    [["# who\n(SELECT name FROM `people` WHERE name = ? LIMIT ?);", "小明", 1], [{ name: "小明" }]],
    [
      `SELECT @@max_${process.env.SKILLYARD_TEST_MYSQLD ? "execution" : "statement"}_time > 0 AS limited`,
      [{ limited: 1 }],
    ],
    // A session that has lost its settings is not replaced, as the first one was.
    ["SELECT REPEAT('y', 6000000) FROM people", /limit of 10 MB/],
    ["SELECT 1 AS again", /connection was lost/],
  ];
  const read = await (await runnerOf(nodeSkill(READER, SEND_EACH)))(toInput(cases));
  expect([read.result?.data, read.effects]).toEqual([toAnswers(cases), []]);
  expect(read.refusedCalls[0]).toMatchObject({ capability: "database.write", action: "SELECT wipe()" });

  const locker = nodeSkill(
    { ...WRITER, name: "locker" },
    'await db.query("shop", "LOCK TABLES people WRITE")',
  );
  expect((await (await runnerOf(locker))()).error?.advice).toContain("rejected the skill's SQL");

  const write = await runnerOf(nodeSkill(WRITER, SEND_EACH));
  const dry = await write({ statements: ["BEGIN", NAMES, ...writes, "COMMIT"] }, { dryRun: true });
  expect(dry.effects.map(({ action }) => action)).toEqual(writes);
  expect([await shop.column(NAMES), await shop.rows("SELECT * FROM notes"), fs.existsSync(file)]).toEqual([
    ["Ada", "小明"],
    [],
    false,
  ]);
});

test("numbers, times, bytes and text arrive exactly, both ways", async (context) => {
  const shop = await startShop(
    context,
    `CREATE TABLE kinds (id bigint unsigned AUTO_INCREMENT PRIMARY KEY, price decimal(30, 10), ratio double, name text,
      bytes blob, day date, at datetime(6), span time(6), doc json, code int(5) zerofill) AUTO_INCREMENT = 18446744073709551000;
    CREATE TABLE old (name varchar(9) CHARACTER SET gbk, day date); INSERT INTO old VALUES ('小明', '0000-00-00')`,
  );
  await addConnection("shop", `${shop.url}?timezone=+08:00`);
  const python = String.raw`from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
values = (Decimal("12345678901234567890.0000000001"), 0.1, "it's 100%s \\ 小明 🙂\0", b"\0\xff'", date(2026, 3, 2),
    datetime(2026, 3, 2, 1, 2, 3, 400000), timedelta(days=-2, microseconds=5), {"a": [1]}, 7)
with skillyard.db.connect("shop") as database:
    new = database.execute("INSERT INTO kinds VALUES (NULL" + ", %s" * len(values) + ")", values).lastrowid
    row = database.execute("SELECT * FROM kinds WHERE id IN %(ids)s AND bytes IN (%(bytes)s)", {"ids": [new], "bytes": [values[3]]}).fetchone()
    assert row == (18446744073709551000, *values) and list(map(type, row[1:])) == list(map(type, values)), row
    assert not database.execute("SELECT 1 FROM kinds WHERE id IN %s", [(new + 1,)]).fetchall()
    small, large = Decimal("-1.5E-9"), Decimal("1.2E+3")
    assert database.execute("SELECT price + %s + %s FROM kinds", [small, large]).fetchone() == (Decimal("12345678901234569089.9999999986"),)
    times = [datetime(year, 3, 2, tzinfo=timezone.utc) for year in (2026, 2050)]
    return [database.execute("SELECT *, %s, %s FROM old", times).fetchone(), skillyard.db.query("shop", "SELECT ? AS sum", [1])]`;
  expect(await (await runnerOf(pythonSkill(WRITER, python)))()).toMatchObject({
    error: null,
    result: { data: [["小明", "0000-00-00", "2026-03-02T08:00:00", "2050-03-02T08:00:00"], [{ sum: 1 }]] },
  });

  const node = `const [result] = await db.query("shop", "INSERT INTO kinds (price, bytes, at, doc) VALUES ?",
      [[[9007199254740993n, Buffer.from([0, 255]), new Date("2026-03-02T00:00:00.5Z"), { id: 1234567890123456789n }]]]);
    return [result, await db.query("shop", "SELECT price, bytes, at, doc, 2.50 AS short FROM kinds WHERE id = LAST_INSERT_ID()")];`;
  expect((await (await runnerOf(nodeSkill({ ...WRITER, name: "node" }, node)))()).result?.data).toEqual([
    { insertId: "18446744073709551001", affectedRows: 1 },
    [
      {
        price: "9007199254740993.0000000000",
        bytes: "\\x00ff",
        at: "2026-03-02 08:00:00.500000",
        doc: { id: "1234567890123456789" },
        short: 2.5,
      },
    ],
  ]);
});

test("each write's outcome is what the database kept, and what would commit by itself is refused", async (context) => {
  const shop = await startShop(
    context,
    `${PEOPLE}; CREATE TABLE notes (note int PRIMARY KEY) ENGINE = MyISAM; CREATE TABLE logged (note int);
    CREATE TRIGGER log AFTER INSERT ON logged FOR EACH ROW INSERT INTO notes VALUES (NEW.note);
    CREATE PROCEDURE list() SELECT COUNT(*) AS count FROM notes;
    CREATE PROCEDURE leave_open() BEGIN SET autocommit = 0; INSERT INTO people (name) VALUES ('Left open'); END`,
  );
  const code = `add = "INSERT INTO people (name) VALUES (%s)"
def attempt(work, *args):
    try:
        work(*args)
    except skillyard.db.Error as error:
        print(type(error).__name__, error)
database = skillyard.db.connect("shop")
database.execute("SELECT * FROM people")
database.execute("CREATE TABLE made (id int)")
database.execute(add, ["Kept"])
attempt(database.execute, add, ["Ada"])
attempt(database.cursor().executemany, add, [["Half"], ["Ada"]])
database.execute("SAVEPOINT \`Earlier\`")
database.execute(add, ["Undone"])
database.execute("ROLLBACK TO earlier")
for sql in ["DROP TABLE made", "CALL list()", "BEGIN", "LOCK TABLES people WRITE", "SET autocommit = 1", "DELETE FROM people WHERE id = @id", "INSERT INTO notes VALUES (9)"]:
    attempt(database.execute, sql)
database.commit()
database.execute(add, ["Lost with the next"])
attempt(database.execute, "INSERT INTO logged VALUES (1)")
attempt(database.commit)
for sql in ["INSERT INTO notes VALUES (2), (1)", "INSERT INTO people (name) VALUES ('Whole'), ('Ada')", "CALL leave_open()"]:
    attempt(skillyard.db.query, "shop", sql)
attempt(skillyard.db.connect("shop", autocommit=True).cursor().executemany, add, [["First"], ["Ada"]])
database.execute(add, ["Forgotten"])
return skillyard.db.query("shop", "CALL list()")`;
  const run = await runnerOf(pythonSkill(WRITER, code));
  const { result, error, log, effects, refusedCalls } = await run();
  expect([error, result?.data]).toEqual([null, [{ count: 2 }]]);
  expect(effects.map((effect) => `${effect.outcome} ${effect.error ?? ""}`)).toEqual(
    [
      /^delivered/,
      /^delivered/,
      /^failed Duplicate entry 'Ada'.*1062/,
      /^failed Duplicate entry/,
      /^failed .*earlier savepoint/,
      /^failed The table notes uses MyISAM/,
      /^failed The transaction was rolled back/,
      /^partial .*that change remains/,
      /^partial .*remain\. Duplicate entry/,
      /^failed Duplicate entry/,
      /^unknown The procedure left a transaction open/,
      /^partial The first 1 of 2/,
      /^failed The transaction was never committed/,
      /^delivered/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(log).toMatch(
    /^IntegrityError[^]*NotSupportedError .*Commit or roll back first[^]*Nothing was committed/,
  );
  expect(await shop.column(NAMES)).toEqual(["Ada", "小明", "Kept", "First"]);
  expect(await shop.column("SELECT note FROM notes ORDER BY note")).toEqual([1, 2]);
  // A preview is refused the same statements, though its transaction is empty.
  expect(refusedCalls).toHaveLength(6);
  expect((await run({}, { dryRun: true })).refusedCalls).toMatchObject(
    refusedCalls.map(({ action, reason }) => ({ action, reason })),
  );
  await expect
    .poll(() => shop.rows(`SELECT id FROM information_schema.processlist WHERE user = '${shop.name}'`))
    .toEqual([]);
});

test("after a deadlock nothing of the transaction commits, and a lost connection's write is unknown", async (context) => {
  const shop = await startShop(context, `${PEOPLE}; CREATE TABLE weight (id int)`);
  const rename = (id: number, name: string) => `UPDATE people SET name = '${name}' WHERE id = ${id}`;
  const waitFor = (sql: string) =>
    expect.poll(() => shop.column("SELECT info FROM information_schema.processlist")).toContain(sql);
  // The server rolls back the transaction that has changed less.
  await shop.rows(`BEGIN; INSERT INTO weight VALUES (1), (2), (3), (4), (5); ${rename(2, "Theirs")}`);
  const statements = [
    "BEGIN",
    rename(1, "A"),
    rename(2, "B"),
    "DELETE FROM weight",
    "COMMIT",
    rename(1, "C"),
  ];
  const running = (await runnerOf(nodeSkill(WRITER, SEND_EACH)))({ statements });
  await waitFor(rename(2, "B"));
  await shop.rows(rename(1, "Theirs too"));
  await waitFor(rename(1, "C"));
  const [id] = await shop.column(`SELECT id FROM information_schema.processlist WHERE user = '${shop.name}'`);
  await shop.rows(`KILL ${Number(id)}; COMMIT`);
  expect(await running).toMatchObject({
    result: { data: expect.arrayContaining([expect.stringContaining("Nothing was committed")]) },
    effects: [
      { outcome: "failed", error: expect.stringMatching(/rolled back. Deadlock/) },
      { outcome: "failed", error: expect.stringMatching(/^Deadlock/) },
      { outcome: "failed", error: expect.stringContaining("restart the transaction") },
      { outcome: "unknown" },
    ],
  });
  expect([await shop.column(NAMES), await shop.column("SELECT COUNT(*) FROM weight")]).toEqual([
    ["Theirs too", "Theirs"],
    [5],
  ]);
});

const ORDERS = `CREATE TABLE orders (id int AUTO_INCREMENT PRIMARY KEY, ref int) AUTO_INCREMENT = 50;
  CREATE TABLE items (order_id int, again int)`;

test("a sample answer stands for lastrowid, and an approval binds the session's settings", async (context) => {
  const shop = await startShop(context, ORDERS);
  const run = await (
    await startBank()
  ).python(
    `with skillyard.db.connect("shop") as db:
    db.execute("SET time_zone = %s", ["+08:00"])
    try: db.execute("SET time_zone = 'Nowhere'")
    except skillyard.db.Error: pass
    order = db.execute("INSERT INTO \`orders\` (ref) VALUES (%s)", [7]).lastrowid
    db.execute("INSERT INTO items VALUES (%s, %s)", [order, db.execute("SELECT LAST_INSERT_ID()").fetchone()[0]])`,
    { ...WRITER, approval: { sample_answers: [{ call: "INSERT INTO orders", answer: { id: 1 } }] } },
  );
  expect(variablesOf(run)).toEqual(["$1: answer", "$2: answer"]);
  expect(run.approval!.preview.effects[0]!.fields).toMatchObject([
    { part: "statement", name: "mysql", value: "INSERT INTO `orders` (ref) VALUES ($1)" },
    { part: "value", name: "$1", value: "7" },
    { part: "setting", value: 'SET time_zone = $1 ["+08:00"]' },
  ]);
  expect(askedAbout(await approveAndRun(run))).toBe("succeeded");
  expect(await shop.rows("SELECT * FROM items")).toEqual([{ order_id: 50, again: 50 }]);
});

test("rows whose ids were sent keep them over a pause, and so does LAST_INSERT_ID()", async (context) => {
  const [shop, bank] = [await startShop(context, ORDERS), await startBank()];
  let run = await bank.python(
    `skillyard.db.query("shop", "INSERT INTO orders (ref) VALUES (0)")
with skillyard.db.connect("shop") as db:
    inserts = ["INSERT INTO orders (ref) VALUES (1)", "INSERT INTO \`orders\` (\`id\`, ref) VALUES (NULL, 2)", "INSERT INTO orders (ref, id) VALUES (3, 9)", "INSERT INTO orders () VALUES ()"]
    rows = [db.execute(sql).lastrowid for sql in inserts]
    try: db.execute("INSERT INTO orders VALUES (9, 4)")
    except skillyard.db.IntegrityError: pass
    receipt = post("/pay", {"rows": rows}).get("id")
    db.execute("INSERT INTO items VALUES (LAST_INSERT_ID(), %s)", [receipt])
skillyard.db.query("shop", "INSERT INTO items VALUES (LAST_INSERT_ID(), 0)")`,
    { ...WRITER, approval: { sample_answers: [{ call: "INSERT INTO orders", answer: { id: 1 } }] } },
  );
  for (let round = 0; round < 2; round++) run = await approveAndRun(run);
  expect([askedAbout(run), bank.posts.map(({ rows }) => rows)]).toEqual(["succeeded", [[51, 52, 9, 53]]]);
  expect(await shop.column("SELECT id FROM orders")).toEqual([9, 50, 51, 52, 53]);
  expect(await shop.rows("SELECT * FROM items ORDER BY order_id")).toEqual([
    { order_id: 50, again: 0 },
    { order_id: 53, again: 101 },
  ]);
});

test("a transaction that was rolled back stays so over a pause, and a lost temporary table uncovers no real one", async (context) => {
  const shop = await startShop(context, `${PEOPLE}; CREATE TABLE weight (id int)`);
  const blocked = "UPDATE people SET name = 'B' WHERE id = 2";
  const first = await (
    await startBank()
  ).python(
    `def attempt(work, *args):
    try: work(*args)
    except skillyard.db.Error as error: return str(error)
skillyard.db.query("shop", "CREATE TEMPORARY TABLE weight (id int)")
one = skillyard.db.connect("shop")
one.execute("UPDATE people SET name = 'A' WHERE id = 1")
attempt(one.execute, "${blocked}")
post("/second", {"first": post("/first", {}).get("id")})
errors = [attempt(one.execute, "DELETE FROM people"), attempt(one.commit), attempt(skillyard.db.query, "shop", "DELETE FROM weight")]
one.execute("INSERT INTO people (name) VALUES ('Afresh')")
one.commit()
return errors`,
    WRITER,
  );
  await shop.rows(
    `BEGIN; INSERT INTO weight VALUES (1), (2), (3); UPDATE people SET name = 'Y' WHERE id = 2`,
  );
  const running = approveAndRun(first);
  await expect.poll(() => shop.column("SELECT info FROM information_schema.processlist")).toContain(blocked);
  await shop.rows("UPDATE people SET name = 'X' WHERE id = 1; COMMIT");
  const run = await approveAndRun(await running);
  expect([askedAbout(run), run.result?.data]).toEqual([
    "succeeded",
    [/restart the transaction/, /Nothing was committed/, /temporary table weight/].map((text) =>
      expect.stringMatching(text),
    ),
  ]);
  expect([await shop.column(NAMES), await shop.column("SELECT id FROM weight")]).toEqual([
    ["X", "Y", "Afresh"],
    [1, 2, 3],
  ]);
});

test("a connection checks the address, the certificate and the account", async (context) => {
  const shop = await startShop(context, "DO 0");
  const named = { namespace: "default", name: "shop" };
  const tryWith = async (url: string, certificate?: string) => {
    await execute(setConnection, COMMAND_LINE, { ...named, url, certificate });
    return (await execute(tryConnection, COMMAND_LINE, named)).message;
  };
  const accepted = "Connected to the database.";
  expect(await tryWith(`${shop.url.replace("mysql", "mysql+pymysql")}?charset=utf8mb4`)).toBe(accepted);
  expect(await tryWith(`${shop.url}?ssl-mode=VERIFY_IDENTITY`)).toBe(accepted);
  const other = await generate([{ name: "commonName", value: "db.internal" }], { algorithm: "sha256" });
  expect(await tryWith(shop.url, other.cert)).toContain("To trust this server");
  const byName = shop.url.replace("127.0.0.1", "localhost");
  allowPrivate(new URL(byName).host);
  expect(await tryWith(`${byName}?sslmode=verify-full`)).toMatch(/does not match/);
  expect(await tryWith(byName, fs.readFileSync(process.env.NODE_EXTRA_CA_CERTS!, "utf8"))).toBe(accepted);
  expect(await tryWith(shop.url.replace("p%40ss", "wrong"))).toContain("Access denied");
  await expect(tryWith(`${shop.url}?multipleStatements=true`)).rejects.toThrow("is not supported");
  await expect(tryWith(`${shop.url}?charset=gbk`)).rejects.toThrow("charset=utf8mb4");

  await shop.rows(`ALTER USER ${shop.name} REQUIRE SSL`);
  expect(await tryWith(`${shop.url}?sslmode=disable`)).toContain("Access denied");
  const forUser = process.env.SKILLYARD_TEST_MYSQLD ? "TO" : "FOR";
  await shop.rows(`CREATE ROLE filer; GRANT FILE ON *.* TO filer; GRANT filer TO ${shop.name};
    SET DEFAULT ROLE filer ${forUser} ${shop.name}`);
  expect(await tryWith(shop.url)).toContain("has FILE on the whole server");
  setEnv("SKILLYARD_ALLOW_PRIVATE_HOSTS", "");
  expect(await tryWith(shop.url)).toContain("SKILLYARD_ALLOW_PRIVATE_HOSTS");
});

test("a script that uses PyMySQL reaches its connection unchanged", async (context) => {
  setEnv("SKILLYARD_WELL_KNOWN_PACKAGES", "off");
  const library = "/usr/lib/python3/dist-packages/pymysql";
  if (!fs.existsSync(library)) context.skip("Debian's python3-pymysql is not installed");
  const shop = await startShop(context, PEOPLE);
  const sources = fs
    .readdirSync(library, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".py"))
    .map((name) => [`pymysql/${name}`, fs.readFileSync(path.join(library, name), "utf8")]);
  const code = `import enum, pymysql
Name = enum.Enum("Name", {"FIRST": "甲", "SECOND": "乙"}, type=str)
with pymysql.connect(host="db.invalid", user="app", password="", cursorclass=pymysql.cursors.DictCursor) as connection:
    with connection.cursor() as cursor:
        seen = [cursor.execute("INSERT INTO people (name) VALUES (%s)", "Grace"), cursor.lastrowid]
        try:
            cursor.execute("INSERT INTO people (name) VALUES (%(name)s)", {"name": "Ada"})
        except pymysql.err.IntegrityError as error:
            seen.append(error.args[0])
        connection.commit()
        seen.append(cursor.execute("UPDATE people SET name = name"))
        cursor.execute("DELETE FROM people WHERE id = 1")
        cursor.execute("SELECT name FROM people WHERE id IN %s ORDER BY id", [{1, 3}])
        seen.append(cursor.fetchall())
        cursor.execute("SET autocommit = 0")
        cursor.executemany("INSERT INTO people (name) VALUES (%(full name)s)", [{"full name": name} for name in Name])
        first = cursor.lastrowid
        cursor.execute("SELECT a.name, b.name FROM people a LEFT JOIN people b ON 0 WHERE a.id = %s AND a.id = LAST_INSERT_ID()", first)
        return [*seen, cursor.fetchall(), cursor.fetchall() == ()]`;
  const run = await (await runnerOf({ ...pythonSkill(WRITER, code), ...Object.fromEntries(sources) }))();
  expect([run.error, run.result?.data]).toEqual([
    null,
    [1, 3, 1062, 0, [{ name: "Grace" }], [{ name: "甲", "b.name": null }], true],
  ]);
  expect(await shop.column(NAMES)).toEqual(["Ada", "小明", "Grace"]);
});

test("a script that uses mysql.connector gets that driver's values", async (context) => {
  await startShop(
    context,
    "CREATE TABLE bills (sum decimal(9, 2), paid bit, tags set('a', 'b')); INSERT INTO bills VALUES (100.10, 0, 'b')",
  );
  const code = `import mysql.connector
connection = mysql.connector.connect(collation="utf8mb4_bin")
cursor = connection.cursor()
cursor.execute("SELECT sum * %s, %s, paid, tags, 'a' = 'A' FROM bills", (0.06, float("nan")))
row = repr(cursor.fetchone())
connection.time_zone, connection.database = "+08:00", "information_schema"
cursor.execute(operation="SELECT @@time_zone, DATABASE()")
return [row, cursor.fetchone()]`;
  // Nothing of the driver is used but its name, until a statement fails.
  const driver = { "mysql/__init__.py": "# A package.", "mysql/connector/__init__.py": "# A package." };
  const run = await (await runnerOf({ ...pythonSkill(READER, code), ...driver }))();
  expect([run.error, run.result?.data]).toEqual([
    null,
    ["(Decimal('6.0060'), None, 0, {'b'}, 0)", ["+08:00", "information_schema"]],
  ]);
});
