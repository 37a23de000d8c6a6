import fs from "node:fs";
import path from "node:path";

import { beforeEach, expect, test } from "vitest";

import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { newFolder } from "@/lib/testing/archives";
import { withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addNamespace, addPerson, reload } from "@/lib/testing/people";
import { setEnv, startWeb } from "@/lib/testing/servers";
import { publish } from "@/lib/testing/skills";

import { installModel } from "../jobs/install-model";
import { getRoutingStatus } from "../local-model/get-routing-status";
import { setLocalModel } from "../local-model/set-local-model";
import { routeRequest } from "../route-request";

withDatabase();

let admin: Person;
const add = (name: string, description: string, options = {}) =>
  publish(admin, echoSkill({ name, description }), options);
const route = (request: string) => execute(routeRequest, admin, { request });
const status = (person = admin) => execute(getRoutingStatus, person, {});
const turn = (enabled: boolean) => execute(setLocalModel, admin, { enabled });
const install = () => runJob(installModel).catch(() => {});

beforeEach(async () => {
  setEnv("SKILLYARD_HOME", newFolder());
  admin = await addPerson("admin");
  await add("invoice-chaser", "Emails a customer about an overdue invoice.");
  await add("translator", "Translates a text into another language.");
});

test("nothing is downloaded until an admin turns the model on, and words serve if that fails", async () => {
  const hub = await startWeb({ answer: (_, response) => response.end("{}") });
  setEnv("HF_ENDPOINT", hub.url);
  await install();
  expect([await status(), hub.received]).toMatchObject([
    { model: null, embedded: 0, total: 2, stage: "off" },
    [],
  ]);

  await turn(true);
  expect(await status()).toMatchObject({ model: expect.stringContaining("granite"), stage: "download" });
  await install();
  expect(await status()).toMatchObject({ stage: "failed", error: expect.stringContaining("wrong checksum") });
  expect(await route("chase an overdue invoice")).toMatchObject({ outcome: "match", decidedBy: "words" });
  // The next attempt waits.
  await install();
  expect(hub.received).toHaveLength(1);
  // Off and on retries at once, even if no worker saw it off.
  await turn(false);
  await turn(true);
  await install();
  expect(hub.received).toHaveLength(2);

  await turn(false);
  expect(await status()).toMatchObject({ model: null, stage: "off", error: null });
});

test("a model that a setting names is explained to admins if it can't be used, and the switch is refused", async () => {
  const folder = newFolder();
  for (const file of ["config.json", "tokenizer.json", "tokenizer_config.json"])
    fs.writeFileSync(path.join(folder, file), "{}");
  const hub = await startWeb({ answer: (_, response) => response.writeHead(404).end() });
  setEnv("HF_ENDPOINT", `${hub.url}/`);
  for (const [source, error] of [
    [folder, "needs onnx/model.onnx"],
    ["team/model@v2", "was not found, or has no config.json"],
  ]) {
    setEnv("SKILLYARD_EMBEDDING_MODEL", `local:${source}`);
    await install();
    expect((await status()).error).toContain(error);
  }
  expect(hub.received).toMatchObject([{ path: "/team/model/resolve/v2/config.json" }]);
  await expect(turn(false)).rejects.toThrow("SKILLYARD_EMBEDDING_MODEL");

  const viewer = await addPerson("viewer");
  await addNamespace("secret", "private");
  admin = await reload(admin);
  await add("payroll", "Runs the payroll.", { namespace: "secret" });
  expect([await status(), await status(viewer)]).toMatchObject([{ total: 3 }, { total: 2, error: null }]);
});
