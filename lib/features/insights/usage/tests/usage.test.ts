import { beforeAll, expect, onTestFinished, test } from "vitest";
import type { z } from "zod";

import { actorOfToken } from "@/lib/features/identity/shared/authenticate";
import { createToken } from "@/lib/features/identity/tokens/create-token";
import { routeRequest } from "@/lib/features/routing/route-request";
import { cancelRun } from "@/lib/features/runs/cancel-run";
import { listRuns } from "@/lib/features/runs/list-runs";
import { startRun } from "@/lib/features/runs/start-run";
import { updateTask } from "@/lib/features/runs/tasks/update-task";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { saveInstanceTimeZone } from "@/lib/platform/kernel/days";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill, senderSkill } from "@/lib/testing/files";
import { addCalls } from "@/lib/testing/history";
import { addPerson } from "@/lib/testing/people";
import { addLiveSkill, approve, noticesTo, publish, readStep, workAll } from "@/lib/testing/skills";

import { listGaps } from "../../list-gaps";
import { getUsage } from "../get-usage";
import { flagSuccessDrops } from "../jobs/flag-success-drops";
import { listBreakdown } from "../list-breakdown";
import { listFailingSkills } from "../list-failing-skills";
import { listSkillActivity } from "../list-skill-activity";
import { listSkillStats } from "../list-skill-stats";

withDatabase("file");

let operator: Person;
beforeAll(async () => {
  operator = await addPerson("operator");
});

const figuresOf = async (skill: string) => (await execute(getUsage, operator, { skill })).total;

/** Ends it without a sandbox. */
async function ask(request: z.input<typeof startRun.input>, person = operator) {
  const { id } = await execute(startRun, person, request);
  await execute(cancelRun, person, { id });
}

test("a skill that nobody has used has no rates, rather than 0% or 100%", async () => {
  const skill = await addLiveSkill(echoSkill({ name: "unused" }));
  const none = { count: 0, of: 0, rate: null };
  const { items } = await execute(listSkillStats, operator, { skill });
  expect(items).toMatchObject([
    { calls: 0, successRate: null, p50Ms: null, waitP50Ms: null, daily: Array(30).fill(0) },
  ]);
  expect(items[0]).toMatchObject({
    rejected: none,
    validAtFirstTry: none,
    chosen: none,
    routedRight: none,
    tasksCompleted: none,
  });
});

test("a real run counts with its approval and the capabilities that it used, and its chain is not timed", async () => {
  const skill = await addLiveSkill(
    senderSkill({ permissions: { allow: ["inbox.send", "http.get"], hosts: ["example.com"] } }),
  );
  const chain = await addLiveSkill(
    chainSkill([{ id: "send", skill, input: { to: operator.email, text: "Hello" } }]),
  );
  const waiting = await workAll(await execute(startRun, operator, { skill: chain }));
  await approve(await addPerson("approver"), await readStep(waiting, "send"));
  await workAll(waiting);
  expect(await figuresOf(chain)).toMatchObject({ succeeded: 1, timed: 0, p50Ms: null });
  expect(await figuresOf(skill)).toMatchObject({
    calls: 1,
    successRate: 1,
    timed: 1,
    rejected: { count: 0, of: 1, rate: 0 },
    usedCapabilities: [{ name: "inbox.send", count: 1 }],
  });
});

test("several invalid tries at one call count once, and unknown field names are not stored", async () => {
  const parameters = { day: { type: "string", format: "date", required: true }, top: { type: "integer" } };
  const skill = await addLiveSkill(echoSkill({ name: "strict", parameters }));
  const refused = (input: JsonObject, dryRun = false) =>
    expect(ask({ skill, input, dryRun })).rejects.toMatchObject({ code: "invalid_input" });
  const input = { day: "2030-01-31" };

  await ask({ skill, input });
  await refused({ day: "Tuesday", "a customer's name": 1 });
  await refused({ ...input, top: "many" });
  await ask({ skill, input }, await addPerson("operator"));
  await ask({ skill, input });
  await ask({ skill, input });
  await refused({}, true);
  await refused({});
  await sql("UPDATE input_misses SET open_until = now() - interval '1 second' WHERE open_until IS NOT NULL");
  await ask({ skill, input });

  expect(await figuresOf(skill)).toMatchObject({
    calls: 0,
    validAtFirstTry: { count: 4, of: 6 },
    wrongFields: [
      { name: "day", count: 2 },
      { name: "(not a parameter)", count: 1 },
    ],
  });
  expect(await dumpTables("input_misses", "daily_figures")).not.toContain("customer");
});

test("a route is right if its choice is then run, and a skill that is run instead also counts as chosen", async () => {
  const picked = await addLiveSkill(
    echoSkill({ name: "resize-photos", description: "Resizes holiday photos to thumbnails." }),
  );
  const other = await addLiveSkill(
    echoSkill({ name: "albums", description: "Resizes holiday photos, and makes albums of thumbnails." }),
  );
  for (const skills of [[picked, picked], [other, picked], []]) {
    const { id: routeId, choices } = await execute(routeRequest, operator, {
      request: "resize holiday photos to thumbnails",
    });
    expect(choices).toMatchObject([{ skill: picked }]);
    for (const skill of skills) await ask({ skill, routeId });
  }
  expect(await figuresOf(picked)).toMatchObject({
    chosen: { count: 3, of: 3 },
    routedRight: { count: 1, of: 1 },
  });
  expect(await figuresOf(other)).toMatchObject({
    chosen: { count: 1, of: 3 },
    routedRight: { count: 0, of: 1 },
  });
  expect((await figuresOf("default/unused")).chosen.of).toBe(0);
});

test("a task counts once, with its latest status, however often that changes", async () => {
  const [first, second] = [
    await addLiveSkill(echoSkill({ name: "first" })),
    await addLiveSkill(echoSkill({ name: "then" })),
  ];
  const mark = (id: string, status: "completed" | "failed") => execute(updateTask, operator, { id, status });
  const inAll = async () => (await execute(getUsage, operator, {})).total.tasksCompleted;
  for (const skill of [first, second, second]) await ask({ skill, taskId: "one" });
  await ask({ skill: first, taskId: "two" });
  expect(await inAll()).toMatchObject({ of: 0, rate: null });

  await mark("one", "failed");
  await mark("two", "failed");
  expect(await inAll()).toMatchObject({ count: 0, of: 2 });
  await mark("one", "completed");
  await mark("one", "completed");
  expect(await inAll()).toMatchObject({ count: 1, of: 2 });
  expect((await figuresOf(second)).tasksCompleted).toMatchObject({ count: 1, of: 1 });

  await ask({ skill: second, taskId: "two" });
  expect(await inAll()).toMatchObject({ count: 1, of: 1 });
  await mark("two", "completed");
  expect((await figuresOf(second)).tasksCompleted).toMatchObject({ count: 2, of: 2 });
});

test("what one person did is shown to them, and to those who may see their runs", async () => {
  const [skill, other] = [await addLiveSkill(echoSkill({ name: "shared" })), await addPerson("operator")];
  await addCalls(skill, operator, 2);
  await addCalls(skill, other, 1);
  const seenBy = async (reader: Person) =>
    (await execute(listBreakdown, reader, { skill, by: "person" })).items.map(({ key }) => key);
  expect(await seenBy(other)).toEqual([other.email]);
  expect(await seenBy(await addPerson("viewer"))).toEqual([]);
  expect(await seenBy(await addPerson("auditor"))).toEqual([operator.email, other.email]);
  expect((await execute(getUsage, other, { person: operator.email })).total.calls).toBe(0);
  expect((await execute(getUsage, other, { skill })).total).toMatchObject({ calls: 3, people: 2 });
});

test.each([
  [{ from: "2030-02-01", to: "2030-01-01" }, "must not be after the end date"],
  [{ from: "2001-01-01" }, "at most 1830 days"],
  [{ from: "2030-02-30" }, "Must be a date"],
  [{ person: "a@example.com", client: "cli" }, "only one of"],
  [{ version: "1.0.0" }, "Choose a skill"],
])("%j is refused", async (asked, cause) => {
  await expect(execute(getUsage, operator, asked)).rejects.toThrow(cause);
});

test("the server's time zone becomes the instance's", async () => {
  const { TZ } = process.env;
  onTestFinished(async () => {
    if (TZ) process.env.TZ = TZ;
    else delete process.env.TZ;
    await sql("DELETE FROM instance_facts WHERE name = 'time zone'");
  });
  process.env.TZ = "Asia/Kolkata";
  await saveInstanceTimeZone();
  process.env.TZ = "Europe/London";
  expect((await execute(getUsage, operator, {})).timeZone).toMatch(/^Asia\/(Kolkata|Calcutta)$/);
});

test("requests that found no skill are grouped, for those who may read them", async () => {
  const [one, two] = [await addPerson("viewer"), await addPerson("viewer")];
  const asked: [Person, string][] = [
    [one, "book a meeting room for Tuesday"],
    [two, "Please book me a meeting room"],
    [one, "帮我报销差旅费"],
    [one, "差旅费怎么报销"],
    [one, "报销上周的差旅费"],
    [two, "water the office plants"],
  ];
  for (const [person, request] of asked) await execute(routeRequest, person, { request });
  const rooms = await addLiveSkill(echoSkill({ name: "rooms", description: "Books a meeting room." }));

  expect((await execute(listGaps, await addPerson("auditor"), {})).items).toMatchObject([
    { people: 2, requests: 2, nowReaches: rooms },
    { people: 1, requests: 3, nowReaches: null },
    { examples: ["water the office plants"] },
  ]);
  expect((await execute(listGaps, two, {})).requests).toBe(2);
  const { token } = await execute(createToken, two, { name: "narrow", namespaces: ["examples"] });
  expect((await execute(listGaps, await actorOfToken(token), {})).items).toEqual([]);
});

test("an owner is notified once of a sudden drop in success, and not about a skill that always failed that often", async () => {
  const owner = await addPerson("publisher");
  const add = async (name: string) => (await publish(owner, echoSkill({ name }))).skill;
  const [fallen, poor] = [await add("fallen"), await add("poor")];
  await addCalls(fallen, operator, 60);
  await addCalls(fallen, operator, 2, { failing: 2 });
  for (const calls of [60, 20]) await addCalls(poor, operator, calls, { failing: calls / 2 });
  await runJob(flagSuccessDrops);
  expect(await noticesTo(owner)).toEqual([]);

  await addCalls(fallen, operator, 8, { failing: 8 });
  await Promise.all([runJob(flagSuccessDrops), runJob(flagSuccessDrops)]);
  expect(await noticesTo(owner)).toEqual([`The success rate of ${fallen} has dropped`]);
});

test("a skill is failing after three failures in a week, if under 80% succeed, and its activity covers a month", async () => {
  const add = async (name: string, calls: number, failing: number, daysAgo = 0) => {
    const skill = await addLiveSkill(echoSkill({ name }));
    await addCalls(skill, operator, calls, { failing, daysAgo });
    return skill;
  };
  const skills = [
    await add("shaky", 4, 3, 2),
    await add("twice", 2, 2),
    await add("busy", 15, 3),
    await add("mended", 5, 5, 8),
  ];
  // A day without failures counts too.
  await addCalls(skills[0]!, operator, 6);
  const failing = (await execute(listFailingSkills, operator, {})).items.filter(({ skill }) =>
    skills.includes(skill),
  );
  expect(failing).toEqual([{ skill: skills[0], calls: 10, successRate: 0.7 }]);
  expect((await execute(listSkillActivity, operator, { skills })).items).toMatchObject([
    { calls: 10, loads: 0, successRate: 0.7, daily: [...Array(27).fill(0), 4, 0, 6] },
    { calls: 2, successRate: 0 },
    { calls: 15, successRate: 0.8 },
    { calls: 5, successRate: 0 },
  ]);
});

test("the list of runs behind a metric explains why it may be shorter than the count", async () => {
  const [limited, auditor] = [await addPerson("operator"), await addPerson("auditor")];
  const noticeFor = async (reader: Person, filters: object) =>
    (await execute(listRuns, reader, filters)).notice;
  expect(await noticeFor(limited, { kind: "calls" })).toContain("you can't see other people's runs.");
  expect(await noticeFor(await addPerson("operator", "admin:default"), { kind: "calls" })).toContain(
    " in examples",
  );
  expect(await noticeFor(auditor, { kind: "first_tries" })).toContain("create no run");
  expect([
    await noticeFor(auditor, { kind: "calls" }),
    await noticeFor(limited, { kind: "calls", person: limited.email }),
  ]).toEqual([null, null]);
});
