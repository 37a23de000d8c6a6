import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

import { beforeEach, expect, test } from "vitest";

import { collectArtifacts } from "@/lib/engine/sandbox/artifacts";
import { RunLog } from "@/lib/engine/sandbox/run-log";
import { deprecateSkill } from "@/lib/features/registry/releases/deprecate-skill";
import { MEMORY } from "@/lib/platform/files/spool";
import type { Json, JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { newFolder } from "@/lib/testing/archives";
import { sql, withDatabase } from "@/lib/testing/database";
import { echoSkill, skillMd } from "@/lib/testing/files";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, restResponse } from "@/lib/testing/rest";
import { addLiveSkill, approve, work } from "@/lib/testing/skills";

import { repeatRun } from "../repeat-run";
import { startRun } from "../start-run";

withDatabase();

let operator: Person;
beforeEach(async () => {
  operator = await addPerson("operator");
});

const FILE = { type: "string", format: "file" };
const READER = `import fs from "node:fs";
export function main({ first, second = first }) {
  fs.mkdirSync("out", { recursive: true });
  fs.writeFileSync("out/合并.bin", Buffer.concat([first, second].map((file) => fs.readFileSync(file))));
  return [first, second];
}`;
const addReader = (more: object = {}) =>
  addLiveSkill(echoSkill({ parameters: { first: FILE, second: FILE }, ...more }, READER));
const sent = (name: string, ...bytes: number[]) => ({ name, base64: Buffer.from(bytes).toString("base64") });
const ask = (skill: string, input: JsonObject, person = operator) =>
  execute(startRun, person, { skill, input });
const download = async (url: string, person = operator) =>
  restResponse(bearer(await tokenFor(person)), `GET ${url.replace("/api/v1", "")}`);

test("files arrive as paths, also two of one name, and what the run leaves is downloaded by those who may see it", async () => {
  const run = await work(
    await ask(await addReader(), { first: sent("C:\\data\\a.csv", 0, 255), second: sent("a.csv", 13) }),
  );
  expect(run).toMatchObject({
    input: { first: { name: "a.csv", size: 2 } },
    result: { data: ["a.csv", ".input-2/a.csv"] },
    artifacts: [{ name: "out/合并.bin", size: 3 }],
  });
  const response = await download(run.artifacts[0]!.url);
  expect([...new Uint8Array(await response.arrayBuffer())]).toEqual([0, 255, 13]);
  expect(response.headers.get("content-disposition")).toContain(
    `filename*=UTF-8''${encodeURIComponent("合并.bin")}`,
  );
  expect((await download(run.artifacts[0]!.url, await addPerson("operator"))).status).toBe(404);
});

test.each([
  ["d/a.txt", "e\\a.txt", ["d/a.txt", "e/a.txt"]],
  ["d", "./d/a.txt", ["d", ".input-2/d/a.txt"]],
  ["d/a.txt", "../../d", ["d/a.txt", ".input-2/d"]],
])("the files %s and %s keep their folders, within the working folder", async (first, second, data) => {
  const run = await work(await ask(await addReader(), { first: sent(first, 1), second: sent(second, 2) }));
  expect(run).toMatchObject({ result: { data }, artifacts: [{ name: "out/合并.bin", size: 2 }] });
});

test("an artifact is the next run's input, and a repeat has the same files, but a hash alone gives nobody else a file", async () => {
  const skill = await addReader();
  const { id, artifacts } = await work(await ask(skill, { first: sent("a", 1) }));
  expect((await work(await ask(skill, { first: artifacts[0]! }))).artifacts).toMatchObject([{ size: 4 }]);
  expect((await work(await execute(repeatRun, operator, { id }))).artifacts[0]!.sha256).toBe(
    artifacts[0]!.sha256,
  );
  await expect(ask(skill, { first: artifacts[0]! }, await addPerson("operator"))).rejects.toThrow(
    "a file of a run that you can see",
  );
});

test("a redirected call brings its files along", async () => {
  const [replacement, skill] = [
    await addReader(),
    await addLiveSkill(echoSkill({ name: "old", parameters: { sheet: "file" } })),
  ];
  await execute(deprecateSkill, await addPerson("publisher"), {
    skill,
    replacement,
    input: { first: "{{ input.sheet }}" },
  });
  expect((await work(await ask(skill, { sheet: sent("a", 1) }))).artifacts).toMatchObject([{ size: 2 }]);
});

test("guarantee 5: an approved run gets no other bytes than those that were approved", async () => {
  const run = await approve(
    await addPerson("approver"),
    await ask(await addReader({ risk: "high" }), { first: sent("a", 1) }),
  );
  await sql("UPDATE run_files SET hash = (SELECT hash FROM version_files LIMIT 1)");
  expect(await work(run)).toMatchObject({ status: "failed", artifacts: [] });
});

test.each<[string, () => Json, string]>([
  ["a path", () => "/etc/hostname", "first: Must be a file"],
  ["broken base64", () => ({ name: "a", base64: "a,b" }), "can't be decoded"],
  ["the name ..", () => sent("a/..", 1), "file name is not valid"],
  ["too much", () => ({ name: "a", base64: Buffer.alloc(50_000_001).toString("base64") }), "limit of 50 MB"],
])("%s is refused", async (_, first, message) => {
  await expect(ask(await addReader(), { first: first() })).rejects.toThrow(message);
});

test("a changed input is kept, a temporary file is not, and too many files fail the run", async () => {
  const script =
    'import os, sys, tempfile\ntempfile.mkstemp()\nopen("a.txt", "a").write("!")\nfor n in range(int(sys.argv[1])): open(f"f{n}", "w")';
  const skill = await addLiveSkill({ "SKILL.md": skillMd("tool"), "tool.py": script });
  const files = [sent("a.txt", 1), sent("untouched.txt", 2)];
  expect(await work(await ask(skill, { args: ["0"], files }))).toMatchObject({
    status: "succeeded",
    artifacts: [{ name: "a.txt", size: 2 }],
  });
  expect(await work(await ask(skill, { args: ["5001"] }))).toMatchObject({
    error: { code: "output_limit" },
    artifacts: [],
  });
});

test("a folder of many files goes in and comes out, and its name gives it to the task's next run", async () => {
  const script =
    'import os, shutil, sys\nshutil.copytree(*sys.argv[1:])\nprint(len(os.listdir(sys.argv[1] + "/_rels")))';
  const skill = await addLiveSkill({ "SKILL.md": skillMd("tool"), "tool.py": script });
  const files = Array.from({ length: 1100 }, (_, number) => sent(`in/_rels/[${number}].rels`, number));
  const start = (input: JsonObject) => execute(startRun, operator, { skill, input, taskId: "t" });
  expect((await work(await start({ args: ["in", "out"], files }))).artifacts).toHaveLength(1100);
  expect((await start({ args: ["out", "again"], files: ["out"] })).inputFiles).toHaveLength(1100);
  await expect(start({ files: Array(5).fill("out/") })).rejects.toThrow("limit of 5,000 files");
  await expect(
    execute(startRun, operator, { skill: await addReader(), input: { first: "out" }, taskId: "t" }),
  ).rejects.toThrow("Must be a single file");
});

test("a link in a run's folder, which the jail doesn't let it make, would not be followed either", async () => {
  const [folder, log] = [newFolder(), new RunLog()];
  fs.symlinkSync(path.join(newFolder({ "canary.txt": "canary" }), "canary.txt"), path.join(folder, "link"));
  expect([await collectArtifacts(folder, [], { log, spool: MEMORY }), log.toString()]).toEqual([
    [],
    expect.stringContaining('"link" was not saved'),
  ]);
});

test("a large request's input and files pass through a run and its download unchanged", async () => {
  const skill = await addReader({ parameters: { first: FILE, note: { type: "string" } } });
  const [bytes, note] = [randomBytes(700_000), "长".repeat(300_000)];
  const input = { first: { name: "a.bin", base64: bytes.toString("base64") }, note };
  const headers = { ...bearer(await tokenFor(operator)), "idempotency-key": "large" };
  const start = async () => (await restResponse(headers, "POST /runs", { skill, input })).json();
  const run = await work(await start());
  expect([run.status, run.input.note === note, (await start()).id]).toEqual(["succeeded", true, run.id]);
  const response = await download(run.artifacts[0]!.url);
  expect(response.headers.get("content-length")).toBe("1400000");
  expect(Buffer.concat([bytes, bytes]).equals(Buffer.from(await response.arrayBuffer()))).toBe(true);
});
