// These run the built package, so `npm run prepare` must have run since the last edit to the console.

import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";

import pg from "pg";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";

import { readSettings } from "@/lib/platform/settings/settings";
import {
  clickToSignIn,
  type Instance,
  newInstance,
  PASSWORD,
  WITHOUT_LANDLOCK,
} from "@/lib/testing/command-line";
import { createDatabase, databaseUrl, withDatabase } from "@/lib/testing/database";
import { writeFiles } from "@/lib/testing/files";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { descendantsOf } from "@/lib/testing/processes";
import { startWeb } from "@/lib/testing/servers";

import { startWebServer } from "../web-server";

withDatabase();

async function instanceFor(settings = {}): Promise<Instance> {
  const instance = await newInstance(settings);
  onTestFinished(() => instance.remove());
  return instance;
}

const answers = (instance: Instance) =>
  fetch(`${instance.url}/api/health`).then(
    (response) => response.ok,
    () => false,
  );

async function call(instance: Instance, token: string, route: string, body?: object) {
  const init = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`${instance.url}/api/v1${route}`, {
    ...init,
    headers: { authorization: `Bearer ${token}` },
  });
  return (await response.json()) as any;
}

const countWords = { skill: "examples/word-counter", input: { text: "one two" }, waitSeconds: 100 };

// Each goes on where the one before stopped, since a first start costs as much as several later ones.
describe("one data folder", () => {
  let instance: Instance;
  let token: string, firstRun: string;
  beforeAll(async () => {
    instance = await newInstance({ SKILLYARD_DEMO: JSON.stringify({ password: PASSWORD }) });
    return () => instance.remove();
  });
  const statusOfFirstRun = async () => (await call(instance, token, `/runs/${firstRun}`)).status;

  test("a first start serves the examples, a second is refused and harms nothing, and a kill frees the port", async () => {
    const server = await instance.start(["serve"]);
    expect(await instance.run(["serve"], { PORT: String((await instanceFor()).port) })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Skillyard is already running on .*folder\.$/),
    });
    expect(await (await fetch(server.setupUrl!)).text()).toContain("Create the first admin account");
    await instance.addUser("admin@example.com", "admin");
    token = await instance.tokenFor("admin@example.com");
    const run = await call(instance, token, "/runs", countWords);
    expect(run.result.data.words).toBe(2);
    firstRun = run.id;

    // A proxy keeps its idle connections for up to ten minutes.
    expect((await fetch(`${instance.url}/api/health`)).headers.get("keep-alive")).toBe("timeout=620");

    // Next.js would parse a stranger's server action, at any address, before anything could refuse it.
    for (const address of ["/sign-in", "/api/nothing"]) {
      const action = { method: "POST", headers: { "next-action": "any" }, body: `[${"{},".repeat(50_000)}` };
      expect((await fetch(instance.url + address, action)).status).toBe(413);
    }

    // No setting turns on the demo's sign-in, even one that holds the admin's password.
    expect(await clickToSignIn(instance.url, "admin")).toBe("");
    expect(await (await fetch(`${instance.url}/sign-in`)).text()).not.toMatch(/Demo data|Sign in as/);

    // Linux lists each listening socket's address in hexadecimal, and this is 127.0.0.1.
    const port = instance.port.toString(16).toUpperCase().padStart(4, "0");
    expect(fs.readFileSync("/proc/net/tcp", "utf8")).toMatch(new RegExp(`0100007F:${port} 0+:0000 0A`));

    expect(server.log()).toBe("");
    await server.kill();
    await expect.poll(() => answers(instance)).toBe(false);
  });

  test("a killed server's folder is taken over, and Ctrl-C stops all of it", async () => {
    const server = await instance.start(["serve"]);
    expect(await statusOfFirstRun()).toBe("succeeded");
    expect([await server.interrupt(), server.log()]).toEqual([0, ""]);
    expect([await answers(instance), instance.postgresIsRunning()]).toEqual([false, false]);
  });

  test("after a restart, its own Postgres is started again if it crashes, a hung one is not ready, and a run is let finish", async () => {
    const server = await instance.start(["serve"]);
    expect([server.setupUrl, await statusOfFirstRun()]).toEqual([null, "succeeded"]);
    const postmaster = () =>
      parseInt(fs.readFileSync(path.join(instance.home, "postgres/data/postmaster.pid"), "utf8"));
    const crashed = postmaster();
    process.kill(crashed, "SIGKILL");
    await expect.poll(server.log, { timeout: 60_000 }).toContain("is up again");
    expect(postmaster()).not.toBe(crashed);

    // The server holds its locks again, so a command leaves Postgres running, and a second server is refused.
    const SKILLYARD_TOKEN = await instance.tokenFor("admin@example.com");
    expect(await answers(instance)).toBe(true);
    const second = await instance.run(["serve"], { PORT: String((await instanceFor()).port) });
    expect(second.stderr).toContain("already running");

    const postgres = [postmaster(), ...descendantsOf(postmaster()).map(({ pid }) => pid)];
    for (const pid of postgres) process.kill(pid, "SIGSTOP");
    const whileHung = await fetch(`${instance.url}/api/health`).finally(() => {
      for (const pid of postgres) process.kill(pid, "SIGCONT");
    });
    expect(whileHung.status).toBe(503);

    const folder = path.join(instance.home, "slow");
    writeFiles(folder, {
      "skill.yaml": "description: Takes a while.",
      "executor.py": "import time\ndef main(request):\n    time.sleep(6)",
    });
    await instance.run(["publish", folder], { SKILLYARD_TOKEN });
    const { id } = await call(instance, SKILLYARD_TOKEN, "/runs", { skill: "default/slow", input: {} });
    await expect
      .poll(async () => (await call(instance, SKILLYARD_TOKEN, `/runs/${id}`)).status)
      .not.toBe("queued");
    expect(await server.terminate()).toBe(0);
    const client = new pg.Client((await instance.run(["admin", "database-url"])).stdout);
    await client.connect();
    expect((await client.query("SELECT status FROM runs").finally(() => client.end())).rows).toEqual([
      { status: "succeeded" },
      { status: "succeeded" },
    ]);
  });
});

test("a taken port gets a plain message, and nothing is started", async () => {
  const instance = await instanceFor();
  const squatter = net.createServer().listen(instance.port, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  expect(await instance.run(["serve"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Port \d+ is already in use.*another\.$/),
  });
  expect(fs.readdirSync(instance.home)).toEqual([]);
});

test("a port that is taken during the start is not reported as running, even if that server answers", async () => {
  const { host } = await startWeb({ secure: false });
  const settings = { ...readSettings(), port: Number(host.split(":")[1]), databaseUrl: databaseUrl() };
  const onReady = vi.fn<() => void>();
  const serving = startWebServer(settings, {}).serveUntil(new Promise(() => {}), settings, onReady);
  await expect(serving).rejects.toThrow("already in use");
  expect(onReady).not.toHaveBeenCalled();
});

test("admin commands work with no server, also at once, and say what is wrong", async () => {
  const instance = await instanceFor();
  await Promise.all([
    instance.addUser("a@example.com", "operator,approver"),
    instance.addUser("b@example.com", "viewer"),
  ]);
  expect(await instance.tokenFor("a@example.com")).toMatch(/^sy_\w{40}$/);
  await expect(instance.addUser("a@example.com", "viewer")).rejects.toThrow(
    "a@example.com already has an account",
  );
  await expect(instance.addUser("c@example.com", "boss")).rejects.toThrow("Must be one of: viewer, operator");
  expect(instance.postgresIsRunning()).toBe(false);

  const client = new pg.Client((await instance.run(["admin", "database-url"])).stdout);
  await client.connect();
  expect((await client.query("SELECT FROM role_grants")).rowCount).toBe(3);
  await client.end();
});

test("with DATABASE_URL it starts no Postgres, a separate worker takes the runs, another key is refused, and it drains", async () => {
  const DATABASE_URL = await createDatabase("template1");
  const instance = await instanceFor({ DATABASE_URL });
  const server = await instance.start(["serve", "--no-worker"]);
  await instance.addUser("operator@example.com", "operator");
  const token = await instance.tokenFor("operator@example.com");
  const { id, status } = await call(instance, token, "/runs", { ...countWords, waitSeconds: 0.5 });
  expect([status, fs.readdirSync(instance.home)]).toEqual(["queued", ["secret"]]);

  const client = new pg.Client(DATABASE_URL);
  await client.connect();
  onTestFinished(() => client.end());
  const worker = await instance.start(["worker"]);
  expect((await call(instance, token, `/runs/${id}?waitSeconds=100`)).status).toBe("succeeded");
  expect(await worker.terminate()).toBe(0);

  const other = await instance.run(["serve"], {
    SKILLYARD_SECRET: "another made-up key",
    PORT: String((await instanceFor()).port),
  });
  expect(other.stderr).toContain("set up with another secret key");

  // A request in flight is answered, and a connection that asks nothing holds nothing up.
  const spare = net.connect(instance.port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => void spare.destroy());
  const inFlight = call(instance, token, "/runs", countWords);
  await expect.poll(async () => (await client.query("SELECT FROM runs")).rowCount).toBe(2);
  expect([await server.terminate(), (await inFlight).status]).toEqual([0, "queued"]);
});

test("guarantee 10: with no sandbox nothing runs, and everything else works", async () => {
  const instance = await instanceFor({ DATABASE_URL: databaseUrl() });
  await instance.start(["serve"], {}, WITHOUT_LANDLOCK);
  const token = await tokenFor(await addPerson("admin"));
  for (const dryRun of [false, true]) {
    expect(await call(instance, token, "/runs", { ...countWords, dryRun })).toMatchObject({
      code: "unavailable",
      detail: expect.stringMatching(/does not support Landlock.*Linux 5\.13 or newer/),
    });
  }
  expect((await call(instance, token, "/skills")).total).toBe(fs.readdirSync("skills").length);
});
