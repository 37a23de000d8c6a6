// Guarantee 12, for connections and secrets.

import { expect, test } from "vitest";

import { readConnection } from "@/lib/engine/capabilities/connection";
import { Mask } from "@/lib/engine/sandbox/mask";
import { RunLog } from "@/lib/engine/sandbox/run-log";
import { startRun } from "@/lib/features/runs/start-run";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill } from "@/lib/testing/files";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { addConnection, addSecret, nodeSkill, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { startMail, startTeamDatabase, startWeb } from "@/lib/testing/servers";
import { addLiveSkill, publish, work, workAll } from "@/lib/testing/skills";

import { listConnections } from "../list-connections";
import { listSecrets } from "../list-secrets";
import { removeSecret } from "../remove-secret";
import { tryConnection } from "../try-connection";

withDatabase();

const TOKEN = 'made/up "t0ken"';

test("a secret reaches only the skill that declares it, and is stored and shown nowhere", async () => {
  const web = await startWeb();
  await addSecret("TOKEN", TOKEN);
  await addSecret("OTHER", "another made-up one");
  await addConnection("chat", "https://127.0.0.1/hooks/t0ken");
  const code = `import json, os, urllib.parse, urllib.request
token = os.environ["TOKEN"]
print(token, json.dumps(token), "OTHER" in os.environ)
open("settings.txt", "w").write(token)
urllib.request.urlopen(request["url"] + "/?key=" + urllib.parse.quote(token, safe=""), token.encode())
if request.get("fail"):
    raise ValueError(token)
return {token: [f"Bearer {token}"]}`;
  const run = await runnerOf(
    pythonSkill({ permissions: { allow: ["http.send"], hosts: [web.host], secrets: ["TOKEN"] } }, code),
  );
  expect(await run({ url: web.url })).toMatchObject({
    result: { data: { "[secret]": ["Bearer [secret]"] } },
    log: '[secret] "[secret]" False\n\n["settings.txt" was not saved: it contains a secret.]\n',
    effects: [{ action: "POST /?key=[secret]", detail: "[secret]" }],
    artifacts: [],
  });
  expect(web.received[0]?.body).toBe(TOKEN);
  expect((await run({ url: web.url, fail: true })).error?.message).toContain("ValueError: [secret]");
  expect(
    (await (await runnerOf(pythonSkill({ name: "next" }, 'import os\nreturn "TOKEN" in os.environ')))())
      .result?.data,
  ).toBe(false);

  const admin = await addPerson("admin");
  const listed = [await execute(listSecrets, admin, {}), await execute(listConnections, admin, {})];
  expect(listed).toMatchObject([
    { items: [{ name: "OTHER" }, { name: "TOKEN" }] },
    { items: [{ kind: "webhook", host: "127.0.0.1" }] },
  ]);
  expect(JSON.stringify(listed) + (await dumpTables())).not.toMatch(/t0ken|another made-up/);
});

test("a short secret is masked only where it stands alone, and the notice says what masking changed", async () => {
  await addSecret("PIN", "100200");
  const code =
    'open("totals.csv", "w").write(f"total,{request[\'total\']}")\nskillyard.state.set("total", request["total"])\nreturn request';
  const run = await runnerOf(pythonSkill({ permissions: { secrets: ["PIN"] } }, code));
  expect(await run({ total: 1002005 })).toMatchObject({
    result: { data: { total: 1002005 } },
    artifacts: [{ name: "totals.csv" }],
    notice: null,
  });
  expect(await run({ total: 100200 })).toMatchObject({
    result: { data: { total: "[secret]" } },
    artifacts: [],
    notice: expect.stringMatching(/result matched a secret.*"totals.csv" was not saved.*state/),
  });
  const skill = await addLiveSkill(chainSkill([{ id: "sum", skill: "probe", input: { total: 100200 } }]));
  const chain = await workAll(await execute(startRun, await addPerson("operator"), { skill }));
  expect(chain.notice).toMatch(/^Step sum: Part of the result matched a secret/);
});

test.each([
  ["1002005 a100200 3.100200 100200.5", "1002005 a100200 3.100200 100200.5"],
  ["密码是100200。 pin_100200. a,100200,b", "密码是[secret]。 pin_[secret]. a,[secret],b"],
  [String.raw`pin%3D100200 a\n100200`, String.raw`pin%3D[secret] a\n[secret]`],
])("with the secret 100200, %s reads %s", (text, masked) => {
  expect(new Mask(["100200"]).text(text)).toBe(masked);
});

test("a secret that is printed in pieces is never in the live log", () => {
  const log = new RunLog(new Mask([TOKEN]));
  for (const character of `a ${TOKEN} made`) {
    log.append(character);
    expect(log.partialText()).not.toContain("m");
  }
  expect(log.toString()).toBe("a [secret] made");
});

test("another namespace's secret, a removed one and an unreviewed version get nothing", async () => {
  await addNamespace("other", "open");
  await addSecret("TOKEN", TOKEN, "other");
  const files = nodeSkill({ permissions: { secrets: ["TOKEN"] } }, "return process.env.TOKEN.length");
  const [skill, admin] = [await addLiveSkill(files), await addPerson("admin")];
  await expect(execute(startRun, admin, { skill })).rejects.toThrow("needs the secret TOKEN");

  await addSecret("TOKEN", TOKEN);
  const { version } = await publish(admin, { ...files, "new.txt": "" });
  await expect(execute(startRun, admin, { skill: `${skill}@${version}`, dryRun: true })).rejects.toThrow(
    "waiting for review",
  );

  const [first, second] = [
    await execute(startRun, admin, { skill }),
    await execute(startRun, admin, { skill }),
  ];
  expect((await work(first)).result?.data).toBe(TOKEN.length);
  await execute(removeSecret, admin, { namespace: "default", name: "TOKEN" });
  expect((await work(second)).error?.code).toBe("unavailable");

  await sql("UPDATE secrets SET namespace = 'default'");
  await expect(work(await execute(startRun, admin, { skill }))).rejects.toThrow("authenticate");
});

test("trying a connection signs in, and says what is wrong", async () => {
  const [mail, crm, admin] = [await startMail(), await startTeamDatabase("SELECT"), await addPerson("admin")];
  const blocked = await startWeb({ isAllowed: false });
  const tried = async (url: string) => {
    await addConnection("it", url);
    const { works, message } = await execute(tryConnection, admin, { namespace: "default", name: "it" });
    return works || message;
  };
  expect([await tried(mail.url), await tried(crm.url), mail.received]).toEqual([true, true, []]);
  expect(await tried(crm.url.replace("team-password", "wrong"))).toContain("password authentication failed");
  expect(await tried(crm.superuserUrl)).toContain("superuser");
  for (const url of [
    blocked.url,
    `postgresql://a@${blocked.host}/b`,
    `smtp://${blocked.host}?from=a@example.com`,
  ])
    expect(await tried(url)).toContain("has a private address");
});

test.each([
  ["db.example.com:5432", "Must start with"],
  ["postgresql://app:pa#ss@db.example.com/crm", "write # as %23"],
  ["postgresql://db.example.com/crm", "Must include a user"],
  ["postgresql://app@db.example.com/crm?host=/var/run/postgresql", "option host is not supported"],
  ["postgresql://app@db.example.com/100%", "Write % as %25"],
  ["smtp://mail.example.com", "?from="],
])("%s is refused with its cause", (url, cause) => {
  expect(() => readConnection(url)).toThrow(cause);
});

test.each([
  ["NODE_OPTIONS", "--require=x", "reserved for the sandbox"],
  ["A=B", "long enough", "variable name"],
  ["PIN", "1234", "at least 6"],
])("the secret %s is refused", async (name, value, cause) => {
  await expect(addSecret(name, value)).rejects.toThrow(cause);
});

test.each([
  ["Tr0ub4dor!(x)*3", "Tr0ub4dor%21%28x%29%2A3"],
  ["wJal/K7+bP==", "wJal/K7%2bbP%3D%3D"],
  ["café au lait", "caf%C3%A9+au+lait"],
  ["café au lait", String.raw`caf\u00e9 au lait`],
  ["it's a\nkey", String.raw`it\'s a\nkey`],
  ["密".repeat(16_000), "密".repeat(16_000)],
])("a secret is masked however a library escapes it: case %#", (secret, printed) => {
  expect(new Mask([secret]).text(`key=${printed}&`)).toMatch(/^key=(\[secret\])+&$/);
});
