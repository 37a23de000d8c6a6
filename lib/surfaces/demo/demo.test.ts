// This runs the built package, so `npm run prepare` must have run since the last edit.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";

import { expect, onTestFinished, test } from "vitest";

import { ROLES } from "@/lib/platform/kernel/roles";
import { clickToSignIn, newInstance } from "@/lib/testing/command-line";

async function newDemo(settings = {}) {
  const instance = await newInstance(settings);
  const folder = `${instance.home}-demo`;
  onTestFinished(async () => {
    await instance.remove();
    fs.rmSync(folder, { recursive: true, force: true });
  });
  return { instance, folder };
}

test("the demo keeps to itself, signs in each role, is full and marked, and stops whole", async () => {
  // It stands for a real instance's database and model.
  let contacts = 0;
  const real = net.createServer((socket) => (contacts++, socket.destroy())).listen(0, "127.0.0.1");
  onTestFinished(() => void real.close());
  await once(real, "listening");
  const realHost = `127.0.0.1:${(real.address() as net.AddressInfo).port}`;
  const { instance, folder } = await newDemo({
    DATABASE_URL: `postgresql://real@${realHost}/real`,
    HOST: "127.0.0.2",
    SKILLYARD_URL: `https://${realHost}`,
    SKILLYARD_SECRET: "too short",
    SKILLYARD_CHAT_MODEL: "real-model",
    SKILLYARD_EMBEDDING_MODEL: "real-model",
    OPENAI_BASE_URL: `http://${realHost}/v1`,
  });
  const { url } = instance;
  const demo = await instance.start(["demo"]);

  let cookie = "";
  const get = (address: string) => fetch(url + address, { headers: { cookie } });
  const items = async (route: string): Promise<any[]> => (await (await get(`/api/v1${route}`)).json()).items;
  for (const address of ["/sign-in", "/no-such-page"])
    expect(await (await get(address)).text()).toContain("Demo data.");
  for (const role of ROLES) {
    cookie = await clickToSignIn(url, role);
    expect((await (await get("/api/auth/session")).json()).user.email).toBe(`${role}@example.com`);
  }
  expect(await clickToSignIn(url, "admin", { host: `other.example:${instance.port}` })).toBe("");
  expect(await clickToSignIn(url, "admin", { "x-forwarded-host": "other.example" })).toBe("");

  const waiting = await items("/runs?status=waiting_approval");
  expect(waiting).toHaveLength(6);
  for (const { id } of waiting)
    expect((await (await get(`/api/v1/runs/${id}`)).json()).approval.preview.complete).toBe(true);
  const refunds = await Promise.all(
    (await items("/runs?skill=finance/refund&limit=10")).map(async ({ id }) =>
      (await get(`/api/v1/runs/${id}`)).json(),
    ),
  );
  expect(
    refunds.map(({ status, approval }) => [approval.rule?.number, status, approval.decisions.length]),
  ).toEqual(
    expect.arrayContaining([
      [1, "succeeded", 0],
      [2, "waiting_approval", 0],
      // Approved, and then asked about again.
      [2, "waiting_approval", 1],
      [3, "waiting_approval", 1],
      [4, "rejected", 0],
    ]),
  );
  await expect.poll(async () => (await items("/conflicts")).length).toBeGreaterThan(1);
  const callsIn = async (days: number) =>
    (await items(`/stats/skills?days=${days}`)).reduce((sum, { calls }) => sum + calls, 0);
  expect(await callsIn(60)).toBeGreaterThan(await callsIn(58));

  const decidedAt = (await items("/audit?action=runs.decide&limit=1000")).map(({ at }) => Date.parse(at));
  const earlier = decidedAt.filter((at) => at < Date.now() - 86_400_000);
  expect(earlier.length).toBeGreaterThan(100);
  expect(decidedAt.slice(-earlier.length)).toEqual(earlier.toSorted((a, b) => b - a));
  expect(await (await get("/api/v1/audit/verify")).json()).toMatchObject({ intact: true });

  const reports = await items("/reports");
  expect(reports).toHaveLength(2);
  const { items: entries } = await (await get(`/api/v1/reports/${reports[0].id}?limit=100`)).json();
  expect(Object.fromEntries(entries.map(({ skill, verdict }: any) => [skill, verdict]))).toMatchObject({
    "support/currency-converter": "fix",
    "support/address-checker": "fix",
    "support/delivery-date": "fix",
    "support/customer-help": "reword",
    "support/order-lookup": "merge",
    "default/release-notes": "merge",
    "support/freight-quote": "split",
    "default/fax-cover-sheet": "retire",
    "default/code-review": "keep",
  });

  const { receiverUrl } = demo.greeting;
  await fetch(receiverUrl, { method: "POST", body: "<script>" });
  const readReceived = async () => (await fetch(receiverUrl)).text();
  for (const notification of ["Email to approver@example.com", "Webhook to /notifications"])
    await expect.poll(readReceived).toContain(notification);
  const received = await readReceived();
  for (const expected of ["Email to managers@example.com", "Webhook to /sales", "Kettle", "&lt;script&gt;"])
    expect(received).toContain(expected);
  const [elsewhere] = await once(http.get(receiverUrl, { headers: { host: "other.example" } }), "response");
  expect([elsewhere.statusCode, await text(elsewhere)]).toEqual([421, ""]);

  expect((await instance.run(["demo"])).stderr).toContain(`Port ${instance.port} is already in use`);
  expect([await demo.interrupt(), demo.log()]).toEqual([0, ""]);
  expect(fs.existsSync(path.join(folder, "postgres/data/postmaster.pid"))).toBe(false);
  await expect(fetch(url)).rejects.toThrow("fetch failed");
  expect([contacts, fs.readdirSync(instance.home)]).toEqual([0, []]);
}, 300_000);

test("it leaves alone a folder that it did not make", async () => {
  const { instance, folder } = await newDemo();
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, "notes.txt"), "mine");
  const { code, stderr } = await instance.run(["demo"]);
  expect([code, fs.readdirSync(folder)]).toEqual([1, ["notes.txt"]]);
  expect(stderr).toContain("already has other files");
});
