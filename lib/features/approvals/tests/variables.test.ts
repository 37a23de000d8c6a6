// What may differ from a preview with no second approval, and that nothing else passes for it.

import { createHash, createHmac, randomBytes } from "node:crypto";

import { expect, test } from "vitest";

import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { fireSchedules } from "@/lib/features/schedules/jobs/fire-schedules";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { askedAbout, startBank, variablesOf } from "@/lib/testing/bank";
import { sql, dumpTables, withDatabase } from "@/lib/testing/database";
import { addPerson } from "@/lib/testing/people";
import { addConnection, addSecret, approveAndRun } from "@/lib/testing/runs";
import { startMail, startTeamDatabase } from "@/lib/testing/servers";
import { workAll } from "@/lib/testing/skills";

import { grantStandingApproval } from "../standing/grant-standing-approval";

withDatabase("file");

test("a timestamp, a fresh id and a signature cost no second approval, and the result agrees with what was sent", async () => {
  const bank = await startBank();
  await addSecret("KEY", "a made-up signing key");
  const run = await bank.python(
    `import datetime, hashlib, hmac
body = {"amount": 40, "at": int(time.time()), "on": datetime.datetime.now().isoformat(), "order": "ORDER-" + str(uuid.uuid4()), "ref": secrets.token_hex(12)}
signature = hmac.new(os.environ["KEY"].encode(), json.dumps(body).encode(), hashlib.sha256).hexdigest()
post("/pay", body, Signature=signature)
return body`,
    { permissions: { secrets: ["KEY"] } },
  );
  expect(variablesOf(run)).toEqual(["signature: signature", "at: time", "on: time", "order: id", "ref: id"]);
  const { status, result } = await approveAndRun(run);
  expect([status, bank.posts]).toMatchObject(["succeeded", [result!.data]]);
  const [{ text, headers }] = bank.posts;
  expect(headers.signature).toBe(createHmac("sha256", "a made-up signing key").update(text).digest("hex"));
});

test("so do a mail's date, id and boundary, a form's boundary, and the time inside an attached archive", async () => {
  const [bank, mail] = [await startBank(), await startMail()];
  await addConnection("mail", mail.url);
  const mailing = await bank.python(
    `import datetime, email.message, email.utils, io, smtplib, zipfile
report = io.BytesIO()
with zipfile.ZipFile(report, "w", zipfile.ZIP_DEFLATED) as archive:
    archive.writestr("core.xml", f"<created>{datetime.datetime.now().isoformat()}Z</created>")
message = email.message.EmailMessage()
message["Subject"], message["Date"], message["Message-ID"] = "周报", email.utils.formatdate(), email.utils.make_msgid(domain="example.com")
message.set_content("请查收")
message.add_attachment(report.getvalue(), "application", "zip", filename=time.strftime("report_%Y%m%d_%H%M%S.zip"))
smtplib.SMTP().send_message(message, "bot@example.com", "ada@example.com")`,
    { permissions: { allow: ["smtp.send"], connections: ["mail"] } },
  );
  expect(askedAbout(await approveAndRun(mailing))).toBe("succeeded");
  const uploading = await bank.node(`const body = new FormData();
    body.append("to", "Alice");
    body.append("file", new Blob([new Uint8Array([0, 1])]), "a.bin");
    await fetch(input.url + "/upload?t=" + Date.now(), { method: "POST", body });`);
  expect(askedAbout(await approveAndRun(uploading))).toBe("succeeded");
});

test("an account that looks like the time or an id, a live price and a random amount are all held", async () => {
  const bank = await startBank();
  const skill = await bank.addPython(
    `post("/pay", {"value": eval(request["value"], globals(), {"get": get, "uuid": uuid, "secrets": secrets, "time": time, "json": json})})`,
  );
  let price = 100_000;
  const cases: [string, () => unknown][] = [
    ['get("v")', () => Math.floor(Date.now() / 1000) + (price++ % 2)],
    ['get("v")', () => crypto.randomUUID()],
    ['str(uuid.uuid5(uuid.NAMESPACE_DNS, str(get("v"))))', () => price++],
    ['get("v") and secrets.randbelow(10**9) + 10**9', () => 1],
    ['__import__("base64").b64encode(json.dumps([time.time(), get("v")]).encode()).decode()', () => price++],
  ];
  for (const [value, next] of cases) {
    bank.data.v = next();
    bank.hooks.onRequest = async () => (bank.data.v = next());
    const first = await bank.request(skill, { value });
    bank.hooks.onRequest = async () =>
      (bank.data.v = typeof bank.data.v === "number" ? bank.data.v + 7 : next());
    expect([value, variablesOf(first), (await approveAndRun(first)).status]).toEqual([
      value,
      [],
      "waiting_approval",
    ]);
  }

  // The place holds a fresh id in the preview, and then one that was read.
  bank.hooks.onRequest = async () => null;
  bank.data.v = null;
  const first = await bank.request(skill, { value: '(get("v") or str(uuid.uuid4())).lower()' });
  bank.data.v = crypto.randomUUID().toUpperCase();
  expect([variablesOf(first), (await approveAndRun(first)).status]).toEqual([
    ["value: id"],
    "waiting_approval",
  ]);
  expect(bank.posts).toEqual([]);
});

test("a run that starts again goes on with the id and the time that it has already sent", async () => {
  const bank = await startBank({ amount: 1 });
  const first =
    await bank.node(`const [order, at] = [Buffer.from(crypto.getRandomValues(new Uint8Array(16))).toString("hex"), Date.now()];
    const uuid = crypto.randomUUID();
    const created = await post("/orders", { order, at, uuid });
    if (created.order && created.order !== order) throw new Error("Another order was created");
    await post("/pay", { order, amount: await get("amount"), key: crypto.randomUUID() });
    (await import("node:fs")).writeFileSync(order + ".txt", "");
    return { order, at, start: uuid.slice(0, 4) };`);
  bank.data.amount = 2;
  const second = await approveAndRun(first);
  expect(variablesOf(second)).toEqual(["key: id"]);
  const { result, artifacts } = await approveAndRun(second);
  const [{ order, at, uuid }] = bank.posts;
  expect([result?.data, bank.posts, artifacts]).toMatchObject([
    { order, at, start: uuid.slice(0, 4) },
    [{}, { order, amount: 2 }],
    [{ name: `${order}.txt` }],
  ]);
});

test("it also makes the same ids in other forms, signs with them, and sees the time that it first saw", async () => {
  const bank = await startBank({ amount: 1 });
  const first = await bank.python(`import datetime, hashlib
order, since = uuid.uuid4(), datetime.datetime.now(datetime.timezone.utc)
for _ in range(40): post("/orders", {"order": str(order), "at": time.time()})
post("/pay", {"memo": order.hex[:8].upper(), "amount": get("amount"), "at": time.time()}, Signature=hashlib.sha256(order.bytes).hexdigest())
return since.timestamp() * 1000`);
  bank.data.amount = 2;
  const second = await approveAndRun(first);
  const pausedAt = Date.now();
  const { result } = await approveAndRun(second);
  const [{ order, at }, payment] = [bank.posts[0], bank.posts[40]];
  expect([bank.posts.length, payment.memo]).toEqual([41, order.slice(0, 8).toUpperCase()]);
  expect(payment.headers.signature).toBe(
    createHash("sha256").update(order.replaceAll("-", ""), "hex").digest("hex"),
  );
  expect(result!.data).toBeLessThanOrEqual(at * 1000);
  expect(payment.at * 1000).toBeGreaterThan(pausedAt);
});

test("a payee that is drawn at random is never taken for a fresh id", async () => {
  const ibans = Array.from(
    { length: 2000 },
    () => `GB${randomBytes(10).toString("hex").replace(/.{4}/g, " $&")}`,
  );
  const bank = await startBank({ ibans });
  const run = await bank.python(`post("/pay", {"ref": secrets.choice(get("ibans")).replace(" ", "")})
post("/pay", {"to": secrets.token_hex(12), "text": "account: " + secrets.token_hex(12)})`);
  expect(variablesOf(run)).toEqual([]);
});

test("an access token from an earlier answer is never shown, and with a sample costs no second approval", async () => {
  const bank = await startBank();
  const code = `token = post("/token", {})["access_token"]\npost("/pay?key=" + token, {}, Authorization="Bearer " + token)`;
  const approval = { sample_answers: [{ call: "POST /token", answer: { access_token: "x" } }] };
  expect(askedAbout(await approveAndRun(await bank.python(code, { approval })))).toBe("succeeded");
  const { headers } = bank.posts[1];
  const second = await approveAndRun(await bank.python(code));
  expect([headers.authorization, askedAbout(second)]).toEqual([
    "Bearer made-up-token-1",
    ["POST /pay?key=[access token 1] {}"],
  ]);
  expect(await dumpTables("approvals", "effects")).not.toContain("made-up-token");
});

const OPEN_TICKET = `ticket = post("/tickets", {"title": "Broken"})
post(f"/tickets/{ticket[ID]}/comments", {"text": "Hello"})
return ticket[ID]`;

test("a call that needs an earlier one's answer takes a second approval, and never one for everything", async () => {
  for (const [id, shown] of [
    ["['id']", 1],
    [".get('id')", 2],
  ] as const) {
    const bank = await startBank();
    const first = await bank.python(OPEN_TICKET.replaceAll("[ID]", id));
    expect(first.approval!.preview).toMatchObject({ complete: shown === 2, effects: { length: shown } });
    const second = await approveAndRun(first);
    expect(askedAbout(second)).toEqual(['POST /tickets/101/comments {"text": "Hello"}']);
    expect(await approveAndRun(second)).toMatchObject({
      result: { data: 101 },
      approval: { beyondPreview: false },
    });
    expect(bank.posts.map(({ path }) => path)).toEqual(["/tickets", "/tickets/101/comments"]);
  }
});

test("with a sample answer it takes one, but only the answer's own id may differ", async () => {
  const bank = await startBank();
  const approval = { sample_answers: [{ call: "POST /tickets", answer: { id: 1, payee_id: 2 } }] };
  const run = await bank.python(OPEN_TICKET.replaceAll("[ID]", "['id']"), { approval });
  expect(variablesOf(run)).toEqual(["path: answer"]);
  expect(await approveAndRun(run)).toMatchObject({ status: "succeeded", result: { data: 101 } });
  expect(bank.posts[1].path).toBe("/tickets/101/comments");

  const other = await bank.python(
    `ticket = post("/tickets", {})\npost("/close", {"ticket": get("ticket") or ticket["id"]})`,
    { approval },
  );
  bank.data.ticket = 101;
  expect(askedAbout(await approveAndRun(other))).toEqual(['POST /close {"ticket": 101}']);
  const paying = await bank.python(`post("/pay", {"to": post("/tickets", {"payee_id": 7})["payee_id"]})`, {
    approval,
  });
  expect([variablesOf(paying), askedAbout(await approveAndRun(paying))]).toEqual([
    [],
    ['POST /pay {"to": 7}'],
  ]);
});

test("a standing approval covers a call to the address that an earlier answer gives", async () => {
  const [bank, approver] = [await startBank(), await addPerson("approver")];
  const approval = { sample_answers: [{ call: "POST /tickets", answer: { id: 1 } }] };
  const skill = await bank.addPython(OPEN_TICKET.replaceAll("[ID]", "['id']"), { approval });
  const { id } = await execute(createSchedule, bank.operator, {
    name: "Tickets",
    skill,
    input: { url: bank.url },
    cron: "0 9 * * 1",
    timeZone: "UTC",
  });
  await workAll(await database().run.findFirstOrThrow({ where: { status: "queued" } }));
  const { offer } = await execute(getSchedule, approver, { id });
  await execute(grantStandingApproval, approver, {
    id,
    digest: offer!.digest,
    cap: 3,
    endsAt: new Date(Date.now() + 86_400_000).toISOString(),
  });
  await sql("UPDATE schedules SET next_at = now()");
  await runJob(fireSchedules);
  const fired = await database().run.findFirstOrThrow({ where: { scheduleId: id, dryRun: false } });
  expect(askedAbout(await workAll(fired))).toBe("succeeded");
});

test.each([
  ["id serial", "INSERT INTO payments DEFAULT VALUES RETURNING id", true],
  [
    "id bigint GENERATED ALWAYS AS IDENTITY, number text GENERATED ALWAYS AS ('P' || id::text) STORED",
    "insert into public.payments (ref) values (abs(0)) returning *;",
    false,
  ],
  [
    "order_no serial, id int GENERATED ALWAYS AS (order_no) STORED",
    "INSERT INTO payments (ref) VALUES (0) RETURNING order_no",
    false,
  ],
  ["id uuid DEFAULT gen_random_uuid()", "INSERT INTO payments (ref) VALUES (NULL) RETURNING id, ref", false],
])("a row whose id was sent keeps it over each pause (%s)", async (columns, insert, hasSample) => {
  const bank = await startBank();
  const books = await startTeamDatabase(`CREATE TABLE payments (${columns}, ref int)`);
  const name = `books-${randomBytes(4).toString("hex")}`;
  await addConnection(name, books.url);
  let run = await bank.python(
    `with skillyard.db.connect("${name}") as db:
    row = str(db.execute("${insert}").fetchone()[0])
    receipt = post("/receipts", {"payment": post("/pay", {"row": row}).get("id")})
    db.execute("UPDATE payments SET ref = %s WHERE id::text = %s", [receipt.get("id"), row])`,
    {
      permissions: { allow: ["database.write"], connections: [name] },
      approval: { sample_answers: hasSample ? [{ call: "INSERT INTO payments", answer: { id: 1 } }] : [] },
    },
  );
  for (let round = 0; round < (hasSample ? 3 : 4); round++) run = await approveAndRun(run);
  expect([askedAbout(run), bank.posts.length]).toEqual(["succeeded", 2]);
  expect(await books.rows("SELECT id::text, ref FROM payments")).toEqual([
    { id: bank.posts[0].row, ref: 102 },
  ]);
});

test("a payment doesn't leave with the id of a row that would get another after a pause", async () => {
  const bank = await startBank();
  await addConnection("books", (await startTeamDatabase("CREATE TABLE payments (id serial, ref int)")).url);
  const skill = await bank.addPython(
    `with skillyard.db.connect("books") as db:
    row = db.execute("INSERT INTO payments (ref) SELECT 0 RETURNING id").fetchone()[0]
    if request["commits"]: db.commit()
    db.execute("UPDATE payments SET ref = %s", [post("/pay", {"row": row}).get("id")])`,
    {
      permissions: { allow: ["database.write"], connections: ["books"] },
      approval: { sample_answers: [{ call: "INSERT INTO payments", answer: { id: 1 } }] },
    },
  );
  const stopped = await approveAndRun(await bank.request(skill, { commits: false }));
  expect([stopped.error?.code, bank.posts]).toEqual(["cannot_continue", []]);
  const paused = await approveAndRun(await bank.request(skill, { commits: true }));
  expect([askedAbout(await approveAndRun(paused)), bank.posts.length]).toEqual(["succeeded", 1]);
});

test("a run stops asking about a value that each pause rolls back", async () => {
  const bank = await startBank();
  await addConnection("orders", (await startTeamDatabase("CREATE TABLE orders (id serial)")).url);
  let run = await bank.python(
    `with skillyard.db.connect("orders") as db:
    db.execute("INSERT INTO orders DEFAULT VALUES")
    post("/ship", {"order": db.execute("SELECT max(id) FROM orders").fetchone()[0]})`,
    { permissions: { allow: ["database.read", "database.write"], connections: ["orders"] } },
  );
  for (let round = 0; round < 3; round++) run = await approveAndRun(run);
  expect([askedAbout(run), bank.posts]).toEqual([expect.stringContaining("must commit first"), []]);
});

test("rows that depend on each other's ids in one transaction are written once, with or without a sample", async () => {
  const bank = await startBank();
  const books = await startTeamDatabase(
    "CREATE TABLE orders (id bigserial PRIMARY KEY); CREATE TABLE lines (order_id bigint REFERENCES orders)",
  );
  await addConnection("books", books.url);
  const code = `with skillyard.db.connect("books") as db:
    cursor = db.cursor()
    cursor.execute("INSERT INTO orders DEFAULT VALUES RETURNING id")
    cursor.execute("INSERT INTO lines VALUES (%s)", [cursor.fetchone()[0]])`;
  const permissions = { allow: ["database.write"], connections: ["books"] };
  const second = await approveAndRun(await bank.python(code, { permissions }));
  expect([variablesOf(second), askedAbout(await approveAndRun(second))]).toEqual([
    ["$1: answer"],
    "succeeded",
  ]);
  const approval = { sample_answers: [{ call: "insert into orders", answer: { id: 1 } }] };
  expect(askedAbout(await approveAndRun(await bank.python(code, { permissions, approval })))).toBe(
    "succeeded",
  );
  expect(await books.rows("SELECT order_id FROM lines")).toEqual([{ order_id: "2" }, { order_id: "3" }]);
});
