import { beforeAll, describe, expect, test } from "vitest";

import { listSkillStats } from "@/lib/features/insights/usage/list-skill-stats";
import { restrictRunners } from "@/lib/features/registry/catalog/restrict-runners";
import { deprecateSkill } from "@/lib/features/registry/releases/deprecate-skill";
import { releaseVersion } from "@/lib/features/registry/releases/release-version";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { race, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill } from "@/lib/testing/files";
import { runRecoveryJobs } from "@/lib/testing/jobs";
import { addNamespace, addPerson, reload } from "@/lib/testing/people";
import { addStepSkills, pythonSkill } from "@/lib/testing/runs";
import { publish, readRun, readStep, statusesOf, work, workAll } from "@/lib/testing/skills";

import { cancelRun } from "../cancel-run";
import { advanceChains } from "../chains/advance-chain";
import { getRun } from "../get-run";
import { resumeRun } from "../resume-run";
import { startRun } from "../start-run";

withDatabase("file");

let admin: Person;
let operator: Person;
beforeAll(async () => {
  await addNamespace("hush", "private");
  [admin, operator] = [await addPerson("admin"), await addPerson("operator")];
  await addStepSkills();
  await add("count", "return request['n']", { parameters: { n: { type: "integer", default: 0 } } });
});

const add = (name: string, code: string, fields = {}, options = {}) =>
  publish(admin, pythonSkill({ name, ...fields }, code), options);
let chains = 0;
const addChain = async (steps: object[], fields = {}) =>
  (await publish(admin, chainSkill(steps, { name: `chain-${++chains}`, ...fields }))).skill;
const start = async (steps: object[], fields = {}, input: JsonObject = {}) =>
  execute(startRun, operator, { skill: await addChain(steps, fields), input });
const run = async (...asked: Parameters<typeof start>) => workAll(await start(...asked));
const echo = (id: string, input: object = {}, more = {}) => ({ id, skill: "echo", input, ...more });

test("steps run in series, in parallel and on conditions, and the chain is counted like any skill", async () => {
  const started = await start(
    [
      echo("first", { n: "{{ input.n }}" }),
      echo("left", { twice: "{{ steps.first.data.n * `2` }}" }),
      echo("right", { text: "n is {{ steps.first.data.n }}, in {{ input.note }}" }),
      {
        id: "either",
        parallel: [
          echo("few", { size: "few" }, { when: "{{ steps.first.data.n < `2` }}" }),
          echo("many", { size: "many" }, { when: "{{ steps.first.data.n >= `2` }}" }),
        ],
      },
      echo("afterFew", {}, { needs: ["few"] }),
      echo("joined", { size: "{{ steps.either.results[0].size }}" }),
    ],
    {
      output: {
        all: "{{ [steps.left.data, steps.right.data, steps.joined.data] }}",
        few: "{{ steps.few.data }}",
      },
    },
    { n: 3, note: "{{ input.n }}" },
  );
  expect(statusesOf(await workAll(started, "left", "right", "many"))).toEqual({
    first: "succeeded",
    left: "queued",
    right: "queued",
    few: "skipped",
    many: "queued",
    afterFew: "skipped",
    joined: "pending",
  });
  const ended = await workAll(started);
  expect([ended.status, ended.result?.data]).toEqual([
    "succeeded",
    { all: [{ twice: 6 }, { text: "n is 3, in {{ input.n }}" }, { size: "many" }], few: null },
  ]);
  expect((await execute(listSkillStats, admin, { skills: [ended.skill] })).items).toMatchObject([
    { calls: 1, successRate: 1 },
  ]);
});

describe("a hand-over", () => {
  const count = (input: object | string, more = {}) => ({ id: "b", skill: "count", input, ...more });
  test.each([
    [count({ n: "{{ steps.a.data.none }}" }), "input.n: {{ steps.a.data.none }} has no value"],
    [count({ n: "{{ steps.a.data.constructor }}" }), "input.n: {{ steps.a.data.constructor }} has no value"],
    [count({ n: "1{{ steps.a.data.absent }}" }), "input.n: {{ steps.a.data.absent }} has no value"],
    [count("{{ {n: steps.a.data.none} }}"), "input.n: The value is null"],
    [
      count({ n: "{{ steps.a.data.none + `1` }}" }),
      "input.n: Expected a number, but got a value of type null",
    ],
    [count({ n: "{{ steps.a.data.word }}" }), "input is not valid: n: Must be"],
    [count({ n: "{{ sum(steps.a.data.rows[].n) }}" }), "input.n: An item in the list has no value"],
    [count({ "n?": "{{ length(steps.a.data.rows[?id].n) }}" }), "input.n: An item in the list has no value"],
    [count({ n: "{{ length(to_string(steps.a.data.none)) }}" }), "(steps.a.data.none)) }} has no value"],
    [count({}, { preconditions: "{{ steps.a.data.none != `0` }}" }), "compares a value that is missing"],
    [count({}, { when: "{{ !(steps.a.data.none > `0`) }}" }), "compares a value that is missing"],
    [
      count({}, { preconditions: [{ that: "{{ steps.a.data.none }}", message: "没有数据。" }] }),
      "没有数据。",
    ],
  ])("stops the chain, and names the step and the field (%#)", async (step, cause) => {
    const ended = await run([
      echo("a", { none: null, word: "x", rows: [{ id: 1, n: 1 }, { id: 2 }] }),
      step,
      echo("c", {}, { needs: ["b"] }),
    ]);
    expect([ended.status, ended.error?.message]).toEqual([
      "failed",
      expect.stringMatching(/^Step b was not started/),
    ]);
    expect(ended.error?.message).toContain(cause);
    expect(ended.steps.slice(1)).toMatchObject([
      { status: "failed", run: null },
      { status: "pending", run: null },
    ]);
  });

  test("leaves out a field only where its author marks it so", async () => {
    expect((await run([count({ "n?": "{{ input.n }}" })])).result?.data).toBe(0);
  });

  test("may ask about a null, and filter it out", async () => {
    const when = "{{ steps.a.data.none == `null` && input.mode != 'quiet' }}";
    const n = "{{ sum(steps.a.data.rows[?n != `null`].n) + not_null(steps.a.data.none, `10`) }}";
    const ended = await run([echo("a", { rows: [{ n: 1 }, {}, { n: 3 }] }), count({ n }, { when })]);
    expect(ended.result?.data).toBe(14);
  });

  test("holds a step to its returns, and a fallback's result too", async () => {
    const returns = { type: "object", required: ["rows"] };
    await add("vague", "return {}", { returns });
    await add("shaky", "raise ValueError('down')", { returns, fallback: { skill: "echo" } });
    await add("sorry", "raise ValueError('down')", { fallback: "Try later." });
    const after = echo("b", {}, { needs: ["a"] });
    const stopped = async (a: object) => (await run([{ id: "a", ...a }, after])).error?.message;
    expect(await stopped({ skill: "vague" })).toMatch(/^Step a .*"returns": rows: This field is required/);
    expect(await stopped({ skill: "shaky" })).toContain("its fallback's result doesn't match");
    expect(await stopped({ skill: "sorry" })).toContain("its fallback returned no data");
    const ended = await run([{ id: "a", skill: "shaky", input: { rows: 1 } }, after]);
    expect([ended.status, statusesOf(ended)]).toEqual(["degraded", { a: "degraded", b: "succeeded" }]);
    expect((await run([echo("a")], { returns })).error?.code).toBe("invalid_output");
  });

  test("passes files as artifacts, each from the step that its template names", async () => {
    await add("writer", "open('out.txt', 'w').write(request['text'])\nreturn {'file': 'out.txt'}");
    await add("reader", "return open(request['file']).read()", {
      parameters: { file: { type: "file", required: true } },
    });
    const writers = ["一", "二"].map((text, at) => ({ id: `w${at}`, skill: "writer", input: { text } }));
    const reader = (id: string, file: string) => ({
      id,
      skill: "reader",
      needs: ["w0", "w1"],
      input: { file },
    });
    const ended = await run([
      ...writers,
      reader("r0", "{{ steps.w0.data.file }}"),
      reader("r1", "{{ steps.w1.artifacts[0] }}"),
    ]);
    expect(ended.result?.data).toEqual({ r0: "一", r1: "二" });
    expect(ended.artifacts.map(({ name }) => name).toSorted()).toEqual(["w0/out.txt", "w1/out.txt"]);
    expect((await run([...writers, reader("r", "out.txt")])).error?.message).toContain(
      "Several steps produced a file named out.txt",
    );

    const inTask = async (steps: object[]) =>
      workAll(await execute(startRun, operator, { skill: await addChain(steps), taskId: "files" }));
    await inTask(writers.slice(0, 1));
    const stale = await inTask([
      { id: "w0", skill: "broken", optional: true },
      echo("w1"),
      reader("r", "out.txt"),
    ]);
    expect(stale.error?.message).toContain("No file named out.txt was produced by w0 or w1");
  });
});

test("it goes on without an optional step, and says so", async () => {
  const ended = await run([
    { id: "extra", skill: "broken", optional: true },
    echo("last", { saw: "{{ steps.extra.status }}" }),
  ]);
  expect(ended).toMatchObject({
    status: "succeeded",
    missing: ["extra"],
    result: { data: { saw: "failed" } },
  });
  expect(await run([{ id: "inner", skill: ended.skill }])).toMatchObject({
    missing: ["inner/extra"],
    notice: "The chain continued without step inner/extra, which returned no result.",
  });
});

test("after a group's window it goes on with what has arrived, and attaches what comes late", async () => {
  const parallel = [echo("quick", { n: 1 }), echo("slow", { n: 2 }), { id: "down", skill: "broken" }];
  const started = await start([
    { id: "sources", window_seconds: 600, parallel },
    echo("merge", { got: "{{ steps.sources }}" }),
  ]);
  expect(statusesOf(await workAll(started, "slow")).merge).toBe("pending");
  await sql("UPDATE chain_steps SET due_at = now() - interval '1 second' WHERE due_at IS NOT NULL");
  await runRecoveryJobs();
  expect(await workAll(started, "slow")).toMatchObject({
    status: "succeeded",
    missing: ["slow", "down"],
    notice: expect.stringContaining("without step slow, which missed its time window"),
    result: { data: { got: { arrived: ["quick"], missing: ["slow", "down"], results: [{ n: 1 }] } } },
  });
  expect((await workAll(started)).steps[1]).toMatchObject({
    status: "succeeded",
    late: true,
    lateResult: { data: { n: 2 } },
  });
});

test("a window closes by itself, with no worker free", async () => {
  const started = await start([{ id: "sources", window_seconds: 0.05, parallel: [echo("slow")] }]);
  await workAll(started, "slow");
  await expect.poll(() => readRun(started.id)).toMatchObject({ status: "succeeded", missing: ["slow"] });
  await workAll(started);
});

test("versions are pinned as it starts: a release, a canary or a redirect mid-chain is not picked up", async () => {
  const addVersion = (major: number, hold = false) =>
    add("which", `return ${major}`, { version: `${major}.0.0` }, { hold });
  await addVersion(1);
  const inner = await addChain([{ id: "deep", skill: "which" }]);
  const skill = await addChain([
    echo("first"),
    { id: "own", skill: "which", needs: ["first"] },
    { id: "nested", skill: inner, needs: ["first"] },
  ]);
  const begin = async () => workAll(await execute(startRun, operator, { skill }), "first");

  const beforeRelease = await begin();
  await addVersion(2);
  await addVersion(3, true);
  await execute(releaseVersion, admin, {
    skill: "default/which",
    version: "2.0.0",
    canary: { version: "3.0.0", percent: 99.99 },
  });
  await sql("UPDATE canaries SET percent = 100");
  const inCanary = await begin();
  await execute(releaseVersion, admin, { skill: "default/which", version: "2.0.0" });
  await execute(deprecateSkill, admin, {
    skill: "default/which",
    replacement: "default/count",
    input: { n: 4 },
  });
  const redirected = await begin();

  await workAll(redirected);
  for (const [chain, major] of [
    [beforeRelease, 1],
    [inCanary, 3],
    [redirected, 4],
  ] as const)
    expect((await readRun(chain.id)).result?.data).toEqual({ own: major, nested: major });
});

test("a chain grants nothing: at its start, at each step, or to whoever reads it", async () => {
  await add("secret", "return 'classified'", {}, { namespace: "hush" });
  const skill = await addChain([{ id: "a", skill: "hush/secret" }]);
  await expect(execute(startRun, operator, { skill })).rejects.toMatchObject({ code: "not_found" });
  const { id } = await workAll(await execute(startRun, await reload(admin), { skill }));
  expect((await execute(getRun, await addPerson("auditor"), { id })).result?.data).toBe("classified");
  expect(JSON.stringify(await execute(getRun, await addPerson("approver"), { id }))).not.toContain(
    "classified",
  );

  for (const [name, withdraw, cause] of [
    [
      "guarded",
      () => execute(restrictRunners, admin, { skill: "default/guarded", people: [], roles: ["admin"] }),
      "Only certain people",
    ],
    [
      "yanked",
      () => execute(yankVersion, admin, { skill: "default/yanked", version: "1.0.0", reason: "Wrong" }),
      "was yanked",
    ],
  ] as const) {
    await add(name, "return 1");
    const started = await start([echo("a"), { id: "b", skill: name, needs: ["a"] }]);
    await withdraw();
    expect((await workAll(started)).error?.message).toContain(cause);
    await expect(execute(startRun, operator, { skill: started.skill })).rejects.toThrow(cause);
  }
});

test("a cycle that a release makes, and too deep a nest, are refused before any step", async () => {
  await add("knot", "return 1");
  await add("loop", "return 1");
  await publish(admin, chainSkill([{ id: "a", skill: "loop" }], { name: "knot" }), { hold: true });
  await publish(admin, chainSkill([{ id: "a", skill: "knot" }], { name: "loop" }));
  await execute(releaseVersion, admin, { skill: "default/knot", version: "1.0.1" });
  await expect(execute(startRun, operator, { skill: "default/knot" })).rejects.toThrow("in a loop");

  let [deep, wide] = ["echo", "echo"];
  for (let level = 0; level < 8; level++) deep = await addChain([{ id: "a", skill: deep }]);
  expect((await workAll(await execute(startRun, operator, { skill: deep }))).status).toBe("succeeded");
  await expect(start([{ id: "a", skill: deep }])).rejects.toThrow("at most 8 levels deep");
  for (let level = 0; level < 3; level++)
    wide = await addChain(Array.from({ length: 10 }, (_, n) => ({ id: `s${n}`, skill: wide })));
  await expect(execute(startRun, operator, { skill: wide })).rejects.toThrow("limit of 1000 steps");
});

test("two steps that end at once start the next once", async () => {
  const started = await workAll(
    await start([echo("a"), echo("b"), echo("c", {}, { needs: ["a", "b"] })]),
    "a",
    "b",
  );
  await sql(
    `UPDATE runs SET status = 'succeeded', result = '{"status": "success", "content": null, "data": 1}' WHERE parent_id = $1`,
    started.id,
  );
  expect(
    (await race("chain_steps", [() => advanceChains(started.id), () => advanceChains(started.id)])).lost,
  ).toEqual([]);
  expect(await sql("SELECT FROM runs WHERE parent_id = $1 AND step_id = 'c'", started.id)).toHaveLength(1);
  await workAll(started);
});

test("a skill that falls back on a chain needs no second worker", async () => {
  await add("leaning", "raise ValueError('down')", {
    fallback: { skill: await addChain([echo("a", { n: 1 })]) },
  });
  expect(await work(await execute(startRun, operator, { skill: "default/leaning" }))).toMatchObject({
    status: "degraded",
    result: { data: { n: 1 } },
  });
});

test("a resume starts at the failed step, within a nested chain too, and nothing that succeeded runs again", async () => {
  await add("flaky", "raise ValueError('It broke')");
  const inner = await addChain([
    echo("innerFirst", { n: "{{ input.n }}" }),
    { id: "mend", skill: "flaky", input: { n: "{{ steps.innerFirst.data.n }}" } },
  ]);
  const failed = await run([
    echo("first", { n: 7 }),
    { id: "extra", skill: "broken", optional: true },
    echo("beside", {}, { needs: ["extra"] }),
    { id: "nested", skill: inner, needs: ["beside"], input: { n: "{{ steps.first.data.n }}" } },
    echo("last", { n: "{{ steps.nested.data }}" }),
  ]);
  expect(failed).toMatchObject({
    status: "failed",
    error: { message: expect.stringMatching(/Step nested.*Step mend.*It broke/) },
  });
  await expect(execute(resumeRun, admin, { id: failed.id })).rejects.toMatchObject({ code: "forbidden" });
  await expect(execute(resumeRun, operator, { id: (await readStep(failed, "nested")).id })).rejects.toThrow(
    "Resume its chain",
  );

  const { won, lost } = await race(
    "runs",
    [1, 2].map(() => () => execute(resumeRun, operator, { id: failed.id })),
  );
  expect(lost).toEqual(["conflict"]);
  const failedAgain = await workAll(won[0]!);
  await add("flaky", "return request['n']");
  const resumed = await workAll(await execute(resumeRun, operator, { id: failedAgain.id }));
  expect(resumed).toMatchObject({ status: "succeeded", result: { data: { n: 7 } }, missing: ["extra"] });
  expect(resumed.steps[0]).toMatchObject({ run: failed.steps[0]!.run, reused: true });
  const counts = await sql(
    "SELECT step_id, count(*)::int FROM runs WHERE origin_id = $1 AND step_id IS NOT NULL GROUP BY 1",
    failed.id,
  );
  expect(Object.fromEntries(counts.map(Object.values))).toEqual({
    first: 1,
    extra: 1,
    beside: 1,
    nested: 3,
    innerFirst: 1,
    mend: 3,
    last: 1,
  });
  await expect(execute(resumeRun, operator, { id: resumed.id })).rejects.toThrow("nothing to resume");
});

test.each([
  ["the next step", [echo("b", { n: "{{ steps.a.data.n }}" })], {}],
  ["the output", [], { output: { n: "n is {{ steps.a.data.n }}" } }],
])("a resume runs again a step whose result was of no use to %s", async (_, later, fields) => {
  await add("lookup", "return {'n': None}");
  const failed = await run([{ id: "a", skill: "lookup" }, ...later], fields);
  expect(failed.error?.message).toContain("has no value");

  await add("lookup", "return {'n': 7}");
  const resumed = await workAll(await execute(resumeRun, operator, { id: failed.id }));
  expect([resumed.status, resumed.steps[0]!.reused]).toEqual(["succeeded", false]);
});

test("whoever cancels a chain learns no more of its hidden steps than by reading it", async () => {
  await add("telling", "raise ValueError('classified')", {}, { namespace: "hush" });
  const skill = await addChain([{ id: "a", skill: "hush/telling", optional: true }, echo("held")]);
  const { id, steps } = await workAll(await execute(startRun, await reload(admin), { skill }), "held");
  expect(steps[0]!.error?.message).toContain("classified");

  const cancelled = await execute(cancelRun, await addPerson("approver"), { id });
  expect(JSON.stringify(cancelled)).not.toContain("classified");
});
