import fs from "node:fs";
import path from "node:path";

import { beforeAll, expect, test } from "vitest";

import { Mask } from "@/lib/engine/sandbox/mask";
import { RunLog } from "@/lib/engine/sandbox/run-log";
import { collectChanges } from "@/lib/engine/sandbox/workspace/collect-changes";
import { TOOLS } from "@/lib/features/agents/shared/tools";
import { setSkillPolicy } from "@/lib/features/approvals/policies/set-approval-policy";
import { lockBlobs } from "@/lib/features/registry/shared/blobs";
import { pruneWorkspaces } from "@/lib/features/system/retention/jobs/prune-workspaces";
import { database } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { MEMORY } from "@/lib/platform/files/spool";
import { newSecret } from "@/lib/platform/ids";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { LIMITS } from "@/lib/platform/limits";
import { newFolder } from "@/lib/testing/archives";
import { startBank } from "@/lib/testing/bank";
import { auditTrail, race, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill } from "@/lib/testing/files";
import { runRecoveryJobs } from "@/lib/testing/jobs";
import { addNamespace, addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, restResponse } from "@/lib/testing/rest";
import { addSecret, approveAndRun, pythonSkill } from "@/lib/testing/runs";
import { addLiveSkill, readRun, work, workAll } from "@/lib/testing/skills";

import { cancelRun } from "../../cancel-run";
import { claimRun } from "../../execution/internal/claim-run";
import { cancelRuns } from "../../lifecycle/cancel-runs";
import { lockRun } from "../../lifecycle/transitions";
import { repeatRun } from "../../repeat-run";
import { resumeRun } from "../../resume-run";
import { unsafeGetRun } from "../../shared/stored-run";
import { startRun } from "../../start-run";
import { emptyWorkspace } from "../empty-workspace";
import { getRunWorkspace } from "../get-run-workspace";
import { queueWorkspaceRuns } from "../jobs/queue-workspace-runs";
import { listWorkspaces } from "../list-workspaces";
import { lockWorkspace } from "../shared/workspace-files";

withDatabase("file");

const WAITING_FOR_LOCK =
  "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

/** Runs the Python in its input, and returns its folder as it then is. */
const addShell = (name: string, fields: object = {}, namespace?: string) =>
  addLiveSkill(
    pythonSkill(
      {
        name,
        parameters: { code: "string", files: { type: "array", items: { type: "string", format: "file" } } },
        ...fields,
      },
      `import os
def add(name, text):
    os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
    with open(name, "a") as file: file.write(text)
exec(request.get("code", ""))
paths = [os.path.join(top, name)[2:] for top, folders, names in os.walk(".") for name in names or ([] if folders else [""])]
return {"left": {path: None if path.endswith("/") else open(path).read() for path in paths if path}}`,
    ),
    namespace,
  );

let [operator, shell] = [] as unknown as [Person, string];
beforeAll(async () => {
  await addNamespace("other", "open");
  [operator, shell] = [await addPerson("operator"), await addShell("shell")];
});

function newTask(person = operator) {
  const id = `${newSecret()}/周报`;
  const start = (code = "", { input, ...more }: { input?: JsonObject } & JsonObject = {}, by = person) =>
    execute(startRun, by, { skill: shell, input: { code, ...input }, taskId: id, workspace: true, ...more });
  const list = async () => (await execute(listWorkspaces, person, { id })).items;
  return {
    id,
    start,
    list,
    run: async (...args: Parameters<typeof start>) => leftBy(await work(await start(...args))),
    names: async () => (await list()).flatMap(({ files }) => files.map(({ name }) => name)),
  };
}

const leftBy = (run: Awaited<ReturnType<typeof work>>) =>
  (run.result?.data as JsonObject)?.left ?? run.error?.message ?? run.status;
const sent = (name: string, text: string) => ({ name, base64: Buffer.from(text).toString("base64") });
const get = async (url: string, person = operator) =>
  restResponse(bearer(await tokenFor(person)), `GET ${url.replace("/api/v1", "")}`);
const rowsOf = (taskId: string) =>
  sql(
    "SELECT path, hash FROM workspace_files f JOIN workspaces w ON w.id = workspace_id WHERE task_id = $1 ORDER BY f.id",
    taskId,
  );

test("a run starts as the last one left the folder, under its input files, and only what differs is stored", async () => {
  const task = newTask();
  await task.run('add("u/_rels/.rels", "r"); add("gone", "g"); add("d/x", "x"); os.mkdir("out")', {
    input: { files: [sent("in.txt", "1")] },
  });
  const second = await work(
    await task.start('os.remove("gone"); add("new", "n")', {
      input: { files: [sent("in.txt", "2"), sent("d", "file")] },
    }),
  );
  const left = { "u/_rels/.rels": "r", "in.txt": "2", d: "file", new: "n", "out/": null };
  expect(leftBy(second)).toEqual(left);
  expect(second).toMatchObject({ workspace: true, artifacts: [{ name: "new" }] });
  // A name means the workspace's file, which no run has as an artifact.
  expect(await task.run("", { input: { files: ["in.txt"] } })).toEqual(left);
  expect((await rowsOf(task.id)).filter((row) => row.path.startsWith("u/"))).toHaveLength(1);
  expect(await rowsOf(task.id)).toHaveLength(8);
  expect(await execute(repeatRun, operator, { id: second.id }).then(work)).toMatchObject({
    workspace: true,
    status: "failed",
  });
  await expect(task.start("", { taskId: undefined! })).rejects.toThrow("taskId: Required to use a workspace");
  const { value } = await TOOLS.run_skill.call(operator, { skill: shell, workspace: true });
  expect(value).toMatchObject({ error: { errors: [{ field: "taskId" }] } });
});

test("it belongs to one person's task in one namespace, and its owner lists, downloads and empties it", async () => {
  const [task, stranger, admin] = [newTask(), await addPerson("operator"), await addPerson("admin")];
  await task.run('add("a/b.txt", "mine")');
  expect(await task.run("", { workspace: false })).toEqual({});
  expect(await task.run("", {}, stranger)).toEqual({});
  expect(await newTask().run()).toEqual({});
  expect(await task.run('add("c", "")', { skill: await addShell("shell", {}, "other") })).toEqual({ c: "" });

  const { files, archiveUrl } = (await task.list())[0]!;
  expect(files).toMatchObject([{ name: "a/b.txt", size: 4, skill: shell }]);
  expect(await (await get(files[0]!.url)).text()).toBe("mine");
  expect(await (await get(archiveUrl)).text()).toMatch(/^PK.*a\/b\.txt/s);
  for (const person of [stranger, admin]) expect((await get(files[0]!.url, person)).status).toBe(404);
  await sql("UPDATE role_grants SET namespace = 'other' WHERE user_id = $1", operator.id);
  expect((await get(files[0]!.url)).status).toBe(404);
  await sql("UPDATE role_grants SET namespace = NULL WHERE user_id = $1", operator.id);

  const queued = await task.start();
  await expect(execute(emptyWorkspace, operator, { id: task.id })).rejects.toThrow(
    "A run is using this workspace",
  );
  await work(queued);
  expect(await execute(emptyWorkspace, operator, { id: task.id, namespace: "default" })).toEqual({
    deleted: 1,
  });
  expect(await task.names()).toEqual(["c"]);
  expect((await auditTrail(task.id)).at(-1)).toMatchObject({ action: "workspaces.empty" });
});

test("a dry, failed, cancelled or lost run leaves it as it was, and each attempt starts afresh", async () => {
  const task = newTask();
  await task.run('add("log", "1")');
  expect(await task.run('add("log", "dry")', { dryRun: true })).toEqual({ log: "1dry" });
  expect(await work(await task.start('add("log", "bad"); 1 / 0'))).toMatchObject({
    status: "failed",
    artifacts: [{ name: "log" }],
  });
  const cancelled = await task.start('add("log", "cancelled")');
  await claimRun(cancelled.id);
  await execute(cancelRun, operator, { id: cancelled.id });

  const failsOnce =
    'add("log", "2")\nif not skillyard.state.get("tried"): skillyard.state.set("tried", True); 1 / 0';
  const retried = await task.start(failsOnce, {
    skill: await addShell("retries", { executor: { allow_retry: true } }),
  });
  await claimRun(retried.id);
  await sql("UPDATE runs SET lease_until = now() - interval '1 minute' WHERE id = $1", retried.id);
  await runRecoveryJobs();
  expect(await work(retried)).toMatchObject({ attempts: 3, result: { data: { left: { log: "12" } } } });
});

test("it takes one run at a time, in the order of the requests, and a fallback doesn't wait for its parent", async () => {
  const task = newTask();
  const runs = [];
  for (const text of "abc") runs.push(await task.start(`add("log", "${text}")`));
  await race(
    "runs",
    runs.toReversed().map((run) => () => claimRun(run.id)),
  );
  expect(await Promise.all(runs.map(({ id }) => readRun(id)))).toMatchObject([
    { status: "running" },
    { status: "queued", waitingFor: { code: "workspace" } },
    { status: "queued" },
  ]);
  expect(await task.run("", { dryRun: true })).toEqual({});
  await execute(cancelRun, operator, { id: runs[0]!.id });
  await runJob(queueWorkspaceRuns);
  expect([(await readRun(runs[1]!.id)).notice, (await work(runs[2]!)).status]).toEqual([null, "queued"]);
  await work(runs[1]!);
  expect((await readRun(runs[2]!.id)).notice).toBeNull();
  expect(leftBy(await work(runs[2]!))).toEqual({ log: "bc" });

  const skill = await addLiveSkill(
    pythonSkill({ name: "broken", fallback: { skill: shell } }, 'open("log", "w"); 1 / 0'),
  );
  const [first, next] = [await task.start('add("log", "d")', { skill }), await task.start()];
  expect(await work(first)).toMatchObject({ status: "degraded" });
  expect(leftBy(await work(next))).toEqual({ log: "bcd" });
});

test("guarantee 5: an approval binds the content, also over a pause, and its approver can read it", async () => {
  const bank = await startBank({ a: 1 });
  const [task, approver] = [newTask(bank.operator), await addPerson("approver")];
  const skill = await bank.addPython(
    'open("pay", "a").write("!")\npost("/pay", {"text": open("pay").read()})\npost("/pay", {"a": get("a")})',
  );
  await task.run('add("pay", "Alice")');
  const ask = async () => work(await task.start("", { skill, input: { url: bank.url } }));
  const [first, tampered] = [await ask(), await ask()];
  await task.run('open("pay", "w").write("Bob"); add("later", "")');
  await runJob(pruneWorkspaces);
  const { files } = await execute(getRunWorkspace, approver, { id: first.id });
  expect([files.length, await (await get(files[0]!.url, approver)).text()]).toEqual([1, "Alice"]);
  await expect(execute(getRunWorkspace, operator, { id: first.id })).rejects.toMatchObject({
    code: "not_found",
  });

  bank.data.a = 2;
  const paused = await approveAndRun(first);
  expect(paused.approval).toMatchObject({ decision: null, preview: { round: 2 } });
  expect(await approveAndRun(paused)).toMatchObject({
    status: "succeeded",
    notice: expect.stringContaining("changed while"),
  });
  expect(bank.posts).toMatchObject([{ text: "Alice!" }, { a: 2 }]);
  expect(await task.run()).toEqual({ pay: "Alice!", later: "" });

  const mismatch = { status: "failed", error: { code: "approval_mismatch" }, effects: [] };
  const swapped = await ask();
  await sql(
    "UPDATE runs r SET workspace_revision = w.revision, workspace_digest = w.digest FROM workspaces w WHERE w.id = r.workspace_id AND r.id = $1",
    tampered.id,
  );
  expect(await approveAndRun(tampered)).toMatchObject(mismatch);
  await sql("UPDATE workspace_files SET path = 'other' WHERE path = 'later'");
  expect(await approveAndRun(swapped)).toMatchObject(mismatch);
});

test("runs that a rule allows each start from the one before", async () => {
  const [task, skill] = [newTask(), await addShell("limited")];
  await execute(setSkillPolicy, await addPerson("admin"), {
    skill,
    rules: [{ decision: "allow", dailyLimit: 5 }, { decision: "ask" }],
  });
  const [first, second] = [
    await task.start('add("log", "1")', { skill }),
    await task.start('add("log", "2")', { skill }),
  ];
  await work(first);
  expect(leftBy(await work(second))).toEqual({ log: "12" });
});

test("a chain's steps share a copy, which is kept when the chain stops, but not after a dry run", async () => {
  const task = newTask();
  const step = (id: string, code: string, needs: string[] = [], skill = shell) => ({
    id,
    skill,
    needs,
    input: { code },
  });
  const skill = await addLiveSkill(
    chainSkill([
      step("a", 'add("log", "a"); os.remove("old")'),
      step("away", 'assert not os.listdir(); add("away", "")', ["a"], await addShell("away", {}, "other")),
      step("b", 'add("log", "b"); open("needed")', ["away"]),
    ]),
  );
  await task.run('add("old", ""); add("log", "0")');
  const stopped = await workAll(await task.start("", { skill }));
  expect([stopped.status, await task.run('add("needed", "")')]).toEqual([
    "failed",
    { log: "0a", needed: "" },
  ]);
  expect(leftBy(await workAll(await execute(resumeRun, operator, { id: stopped.id })))).toEqual({
    log: "0ab",
    needed: "",
  });

  await task.run('add("old", "")');
  expect(leftBy(await workAll(await task.start("", { skill, dryRun: true })))).toEqual({
    log: "0abab",
    needed: "",
  });
  await runJob(pruneWorkspaces);
  expect((await rowsOf(task.id)).map((row): string => row.path).toSorted()).toEqual(["log", "needed", "old"]);
});

test("cancelling a chain, or many runs, doesn't deadlock with a worker that is claiming one of them", async () => {
  const skill = await addLiveSkill(chainSkill([{ id: "a", skill: shell }], { name: "cancelled" }));
  for (const isStep of [true, false]) {
    const task = newTask();
    const chain = await task.start("", { skill });
    await work(chain);
    const claimed = isStep ? (await readRun(chain.id)).steps![0]!.run! : (await task.start()).id;
    const { workspaceId } = await unsafeGetRun(database(), claimed);
    let cancelling: Promise<unknown> | undefined;
    // A claim takes these two locks, and the cancellation comes between them.
    await database().$transaction(async (tx) => {
      await lockRun(tx, claimed);
      cancelling = isStep
        ? execute(cancelRun, operator, { id: chain.id })
        : database().$transaction((other) =>
            cancelRuns(other, { taskId: task.id }, { by: null, reason: null }),
          );
      await expect.poll(() => sql(WAITING_FOR_LOCK)).toHaveLength(1);
      await lockWorkspace(tx, workspaceId!);
    });
    await cancelling;
    expect((await readRun(claimed)).status).toBe("cancelled");
  }
});

test("pruning doesn't wait for a file that a run is storing, and deletes it later", async () => {
  const task = newTask();
  await task.run('add("a", "in use"); add("b", "unused")');
  await execute(emptyWorkspace, operator, { id: task.id });
  await database().$transaction(async (tx) => {
    await lockBlobs(tx, [sha256("in use")]);
    await runJob(pruneWorkspaces);
  });
  expect(await rowsOf(task.id)).toMatchObject([{ path: "a" }]);
  await runJob(pruneWorkspaces);
  expect(await rowsOf(task.id)).toEqual([]);
});

test("cancelling many runs locks their workspaces in the order of their ids, as emptying does", async () => {
  const tasks = [newTask(), newTask()];
  const runs = await Promise.all(
    tasks.map(async (task) => unsafeGetRun(database(), (await task.start()).id)),
  );
  const ids = runs.map((run) => run.workspaceId!);
  const [first, second] = await sql("SELECT id FROM workspaces WHERE id = ANY($1) ORDER BY id", ids);
  let cancelling: Promise<unknown> | undefined;
  await database().$transaction(async (tx) => {
    await lockWorkspace(tx, first.id);
    cancelling = database().$transaction((other) =>
      cancelRuns(other, { workspaceId: { in: ids } }, { by: null, reason: null }),
    );
    await expect.poll(() => sql(WAITING_FOR_LOCK)).toHaveLength(1);
    await lockWorkspace(tx, second.id);
  });
  expect(await cancelling).toBe(2);
});

test("naming a file can't undo a queued run's change, and an unchanged file is no artifact", async () => {
  const task = newTask();
  await task.run('add("doc", "1"); add("e\\u0301", "")');
  const editing = await task.start('add("doc", "2")');
  const input = { files: ["doc"] };
  await expect(task.start("", { input })).rejects.toMatchObject({ code: "conflict" });
  expect(await task.run("", { input, dryRun: true })).toMatchObject({ doc: "1" });
  expect((await work(editing)).artifacts).toMatchObject([{ name: "doc" }]);
  expect(await task.run("", { input })).toMatchObject({ doc: "12" });
});

test("it keeps no secret, link, package folder or more than its limit", async () => {
  const task = newTask();
  await addSecret("TOKEN", "made-up-secret-value");
  const skill = await addShell("secretive", { permissions: { secrets: ["TOKEN"] } });
  await task.run('add("config", "old")');
  const started = await work(
    await task.start(
      'for name in ("config", "node_modules/a/index.js", ".env"): add(name, os.environ["TOKEN"] * (name == "config"))\nadd("fine", "")',
      {
        skill,
        input: { files: [sent("given", "made-up-secret-value")] },
      },
    ),
  );
  const ended = started.status === "waiting_approval" ? await approveAndRun(started) : started;
  expect(ended.notice).toContain('"config" was not saved: it contains a secret.');
  expect(await task.names()).toEqual(["fine"]);

  const [folder, outside] = [newFolder({ kept: "" }), newFolder({ canary: "canary" })];
  fs.symlinkSync(outside, path.join(folder, "folder"));
  fs.symlinkSync(path.join(outside, "canary"), path.join(folder, "file"));
  const collect = () => collectChanges(folder, [], { log: new RunLog(new Mask()), spool: MEMORY });
  expect(await collect()).toMatchObject({ written: [{ path: "kept" }] });
  fs.truncateSync(path.join(folder, "kept"), LIMITS.workspaceBytes + 1);
  expect(await collect()).toMatchObject({ code: "output_limit" });

  // The limit also counts the files that a run was not given.
  await task.run('add(".hidden", "")', { skill: await addShell("filler") });
  await sql("UPDATE workspace_files SET size = $1 WHERE path = '.hidden'", LIMITS.workspaceBytes);
  expect(await task.run('add("more", "1")')).toContain("limit of 10,000 files or 200 MB");
  expect(await task.names()).not.toContain("more");
});

test("replaced files are deleted, and a workspace that is not used is emptied", async () => {
  const [task, busy] = [newTask(), newTask()];
  for (const each of [task, task, busy]) await each.run(`add("a", "${newSecret()}")`);
  const [replaced, present] = (await rowsOf(task.id)).map(({ hash }) => hash);
  // As after its runs have been pruned.
  await sql("DELETE FROM run_files WHERE hash = ANY($1)", [replaced, present]);
  const stored = async () =>
    (await sql("SELECT hash FROM blobs WHERE hash = ANY($1)", [replaced, present])).map(({ hash }) => hash);
  await runJob(pruneWorkspaces);
  expect(await stored()).toEqual([present]);

  const queued = await busy.start();
  await sql("UPDATE workspaces SET used_at = now() - interval '31 days' WHERE task_id = ANY($1)", [
    task.id,
    busy.id,
  ]);
  await runJob(pruneWorkspaces);
  expect([await stored(), await task.list(), await busy.names()]).toMatchObject([
    [],
    [{ files: [], prunedAt: expect.any(Date) }],
    ["a"],
  ]);
  expect((await auditTrail(task.id)).at(-1)).toMatchObject({ action: "workspaces.prune" });
  await work(queued);
});
