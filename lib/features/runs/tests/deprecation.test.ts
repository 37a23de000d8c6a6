import { beforeEach, describe, expect, test } from "vitest";

import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { listDependents } from "@/lib/features/registry/catalog/list-dependents";
import { listSkills } from "@/lib/features/registry/catalog/list-skills";
import { restrictRunners } from "@/lib/features/registry/catalog/restrict-runners";
import { archiveSkill } from "@/lib/features/registry/releases/archive-skill";
import { deprecateSkill } from "@/lib/features/registry/releases/deprecate-skill";
import { reinstateSkill } from "@/lib/features/registry/releases/reinstate-skill";
import { releaseVersion } from "@/lib/features/registry/releases/release-version";
import { setLabel } from "@/lib/features/registry/releases/set-label";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { readMessage } from "@/lib/platform/messages/stored";
import { inEnglish } from "@/lib/platform/messages/translator";
import { race, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill, senderSkill, skillMd } from "@/lib/testing/files";
import { addNamespace, addPerson, throughToken } from "@/lib/testing/people";
import { givePreview } from "@/lib/testing/runs";
import { addLiveSkill, noticesTo, publish, work } from "@/lib/testing/skills";

import { getStartOptions } from "../get-start-options";
import { startRun } from "../start-run";

withDatabase();

let admin: Person;
let operator: Person;
beforeEach(async () => {
  await addNamespace("hush", "private");
  [admin, operator] = [await addPerson("admin"), await addPerson("operator")];
  await publish(
    admin,
    echoSkill({
      name: "old",
      parameters: {
        town: { type: "string", required: true },
        days: { type: "integer", default: 3 },
        unit: { type: "string" },
      },
    }),
  );
  await publish(
    admin,
    echoSkill({
      name: "new",
      parameters: {
        place: { type: "string", required: true },
        span: { type: "object" },
        unit: { type: "string", default: "C" },
      },
    }),
  );
});

const MAPPING = {
  place: "{{ input.town }}, China",
  span: { days: "{{ input.days }}" },
  unit: "{{ input.unit }}",
};
const deprecate = (skill: string, replacement: string, input?: JsonObject) =>
  execute(deprecateSkill, admin, { skill, replacement, input });
const callOld = (request: object = {}) =>
  execute(startRun, operator, { skill: "default/old", input: { town: "杭州" }, ...request });

test("a call is redirected with its input mapped, says so, and comes back when the deprecation ends", async () => {
  await deprecate("default/old", "default/new", MAPPING);
  expect(await work(await callOld())).toMatchObject({
    skill: "default/new",
    redirectedFrom: "default/old",
    notice: "default/old is deprecated, so this call was redirected to default/new.",
    result: { data: { place: "杭州, China", span: { days: 3 }, unit: "C" } },
  });
  await expect(callOld({ input: {} })).rejects.toThrow("town: This field is required");
  await execute(reinstateSkill, admin, { skill: "default/old" });
  expect(await callOld()).toMatchObject({ skill: "default/old", notice: null });
});

test("a named version and a task that has begun stay on the old skill, and are told", async () => {
  await callOld({ taskId: "a" });
  await deprecate("default/old", "default/new", MAPPING);
  for (const request of [{ taskId: "a" }, { skill: "default/old@1.0.0" }]) {
    expect(await callOld(request)).toMatchObject({
      skill: "default/old",
      notice: expect.stringContaining("is deprecated"),
    });
  }
});

test("the start options are those of the version that would run", async () => {
  await execute(setLabel, admin, { skill: "default/old", label: "stable", version: "1.0.0" });
  await deprecate("default/old", await addLiveSkill(senderSkill()), { to: "{{ input.town }}" });

  for (const skill of ["default/old", "default/old@stable", "default/old@1.0.0"]) {
    const { gate } = await execute(getStartOptions, operator, { skill });
    expect([skill, gate !== null]).toEqual([skill, (await callOld({ skill })).previewing]);
  }
});

describe("a redirected call is under the replacement's own", () => {
  test("approval", async () => {
    await deprecate("default/old", await addLiveSkill(senderSkill()), { to: "{{ input.town }}" });
    expect(await givePreview(await callOld())).toMatchObject({
      status: "waiting_approval",
      input: { to: "杭州" },
    });
  });

  test("list of who may run it", async () => {
    await deprecate("default/old", "default/new", MAPPING);
    await execute(restrictRunners, admin, { skill: "default/new", people: [], roles: ["approver"] });
    await expect(callOld()).rejects.toMatchObject({ code: "forbidden" });
  });

  test("visibility, and a hidden one is never named", async () => {
    const hidden = await addLiveSkill(echoSkill(), "hush");
    await expect(
      execute(deprecateSkill, await addPerson("publisher"), { skill: "default/old", replacement: hidden }),
    ).rejects.toMatchObject({ code: "not_found" });
    await deprecate("default/old", hidden);
    await expect(callOld()).rejects.toThrow("default/old is deprecated, and its replacement was not found.");
    expect(await execute(getSkill, operator, { skill: "default/old" })).toMatchObject({
      deprecated: true,
      replacement: null,
    });
  });
});

test.each<[JsonObject | undefined, string]>([
  [undefined, "input.town: The replacement has no such parameter, so the input must be mapped"],
  [{ place: true }, "input.place: Must be text"],
  [{ unit: "C" }, "input.place: The replacement requires this parameter"],
  [{ place: "{{ input.twon }}" }, "Uses twon, which is not a parameter of this skill"],
  [{ place: "{{ input. }}" }, "is not valid JMESPath"],
])("the mapping %j is refused", async (mapping, message) => {
  await expect(deprecate("default/old", "default/new", mapping)).rejects.toThrow(message);
});

test("redirects are followed to their end, and a loop or a ninth is refused, also at once", async () => {
  const ids = [];
  for (let n = 0; n < 10; n++) ids.push((await publish(admin, echoSkill({ name: `s${n}` }))).skill);
  const both = [() => deprecate("default/s0", "default/s1"), () => deprecate("default/s1", "default/s0")];
  expect((await race("skills", both)).lost).toEqual(["conflict"]);
  await execute(reinstateSkill, admin, { skill: "default/s1" });

  for (let n = 0; n < 8; n++) await deprecate(ids[n]!, ids[n + 1]!);
  expect(await execute(startRun, operator, { skill: "default/s0" })).toMatchObject({
    skill: "default/s8",
    redirectedFrom: "default/s0",
  });
  await expect(deprecate("default/s8", "default/s3")).rejects.toThrow("would create a loop");
  await expect(deprecate("default/s9", "default/s9")).rejects.toThrow("would create a loop");
  await expect(deprecate("default/s8", "default/s9")).rejects.toThrow("more than 8 times");
});

test("deprecating a runnable skill into one that can't run must be confirmed", async () => {
  const guide = await addLiveSkill({ "SKILL.md": skillMd("guide") });
  const lacking = await addLiveSkill(echoSkill({ name: "lacking", permissions: { secrets: ["TOKEN"] } }));
  await expect(deprecate("default/old", guide)).rejects.toThrow("has only instructions");
  await expect(deprecate("default/old", lacking)).rejects.toThrow("needs the secret TOKEN");

  const between = await addLiveSkill(echoSkill());
  await execute(deprecateSkill, admin, { skill: between, replacement: guide, force: true });
  await expect(deprecate("default/old", between)).rejects.toThrow("default/guide has only instructions");
});

test.each([
  ["has only instructions and can't be run", { "SKILL.md": skillMd("new") }],
  ["takes different parameters", echoSkill({ name: "new", parameters: { city: { type: "string" } } })],
])("a replacement's version that %s is held, and its release must be confirmed", async (cause, files) => {
  await deprecate("default/old", "default/new", MAPPING);
  const { skill, version, status, note } = await publish(admin, files);
  const warning = `redirected from default/old would fail, because this version ${cause}.`;
  expect([status, note]).toEqual(["held", expect.stringContaining(warning)]);
  await expect(execute(releaseVersion, admin, { skill, version })).rejects.toThrow(warning);
  expect((await execute(releaseVersion, admin, { skill, version, force: true })).status).toBe("live");
  expect((await publish(admin, { ...files, "notes.md": "More" })).status).toBe("live");
});

test("a yank must be confirmed when the version that takes over doesn't fit a redirect", async () => {
  const parameters = { city: { type: "string" } };
  const { skill, version } = await publish(admin, echoSkill({ name: "new", parameters }));
  await deprecate("default/old", skill, { city: "{{ input.town }}" });
  await expect(execute(yankVersion, admin, { skill, version, reason: "Wrong" })).rejects.toThrow(
    "default/old is deprecated and redirects to this skill.",
  );
});

test("a yank shows what it leaves with nothing to run, and must be confirmed for a replacement's last version", async () => {
  const skill = "default/new";
  await deprecate("default/old", skill, MAPPING);
  await publish(admin, echoSkill({ name: "new" }));
  await execute(releaseVersion, admin, { skill, version: "1.0.1", force: true });
  await publish(admin, chainSkill([{ id: "only", skill: "new@1.0.1" }]));
  const stranded = async (version: string) =>
    (await execute(listDependents, admin, { skill, version })).items.map((each) => each.skill);
  const yank = (version: string, force = false) =>
    execute(yankVersion, admin, { skill, version, reason: "Wrong", force });
  expect([await stranded("1.0.0"), await stranded("1.0.1")]).toEqual([[], ["default/chain"]]);
  await yank("1.0.1");

  expect(await stranded("1.0.0")).toEqual(["default/old"]);
  await expect(yank("1.0.0")).rejects.toThrow("default/old is deprecated and redirects to this skill.");
  expect((await yank("1.0.0", true)).live).toBeNull();
  expect(await noticesTo(admin)).toEqual(
    ["chain", "old"].map((slug) => `A version that default/${slug} depends on was yanked`),
  );
});

test("an owner learns who deprecated, yanked or archived their skill, and why", async () => {
  const [other, skill] = [await addPerson("publisher"), "default/old"];
  await execute(deprecateSkill, other, {
    skill,
    replacement: "default/new",
    input: MAPPING,
    reason: "Merged",
  });
  await execute(yankVersion, other, { skill, version: "1.0.0", reason: "Leaks" });
  await execute(archiveSkill, other, { skill, archived: true, reason: "Unused" });
  await execute(archiveSkill, admin, { skill, archived: false });
  const rows = await sql("SELECT user_id, title, body FROM notifications ORDER BY created_at");
  const worded = (text: string) => inEnglish(readMessage(text));
  expect(rows.map((row) => ({ ...row, title: worded(row.title), body: worded(row.body) }))).toEqual(
    [
      ["deprecated default/old and redirected it to default/new", "Merged"],
      ["yanked default/old@1.0.0", "Leaks"],
      ["archived default/old", "Unused"],
    ].map(([action, body]) => ({ user_id: admin.id, title: `${other.name} ${action}`, body })),
  );
});

describe("archiving", () => {
  const archive = (skill: string, more: object = {}, person = admin) =>
    execute(archiveSkill, person, { skill, archived: true, ...more });

  test("says what depends on a skill, and once forced takes it out of the catalog until it is restored", async () => {
    await deprecate("default/old", "default/new", MAPPING);
    await publish(admin, echoSkill({ name: "careful", fallback: { skill: "new@1.0.0" } }));
    await execute(startRun, await throughToken(operator), { skill: "default/new", input: { place: "a" } });
    await expect(archive("default/new")).rejects.toThrow(
      "default/careful uses this skill as its fallback. default/old is deprecated and redirects to this skill. 1 run is waiting to start. 1 API token called this skill",
    );

    await archive("default/new", { force: true });
    const listed = async (status?: "archived") =>
      (await execute(listSkills, admin, { status })).items.map(({ id }) => id);
    expect([await listed(), await listed("archived")]).toEqual([
      ["default/careful", "default/old"],
      ["default/new"],
    ]);
    await expect(callOld()).rejects.toThrow("default/new is archived");
    await expect(publish(admin, echoSkill({ name: "new" }))).rejects.toThrow("Restore it first");
    await archive("default/new", { archived: false });
    await archive("default/old");
    expect((await callOld()).skill).toBe("default/new");
  });

  test("doesn't reveal a private dependent, whose owner is told instead", async () => {
    await publish(admin, echoSkill({ fallback: { skill: "default/new" } }), { namespace: "hush" });
    await archive("default/new", {}, await addPerson("publisher"));
    expect(await noticesTo(admin)).toContain("A skill that hush/echo depends on was archived");
  });
});
