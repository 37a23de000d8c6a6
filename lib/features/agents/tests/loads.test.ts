import { beforeEach, expect, test } from "vitest";

import { findSkills } from "@/lib/engine/bundle/upload/find-skills";
import { createToken } from "@/lib/features/identity/tokens/create-token";
import { listSkillStats } from "@/lib/features/insights/usage/list-skill-stats";
import { getFile } from "@/lib/features/registry/catalog/get-file";
import { publishAll } from "@/lib/features/registry/publishing/shared/publish-all";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { skillMd, sourceFiles } from "@/lib/testing/files";
import { addNamespace, addPerson, reload } from "@/lib/testing/people";
import { bearer, rest } from "@/lib/testing/rest";
import { addLiveSkill } from "@/lib/testing/skills";

import { recordInstall } from "../installs/record-install";
import { loadSkillFinder } from "../internal/loads";
import { listClients } from "../list-clients";
import { listUnregistered } from "../list-unregistered";
import { loadSkill } from "../load-skill";

withDatabase();

let admin: Person;
let viewer: Person;
let reporter: Record<string, string>;
beforeEach(async () => {
  await addNamespace("hush", "private");
  [admin, viewer] = [await addPerson("admin"), await addPerson("viewer")];
  reporter = bearer((await execute(createToken, viewer, { name: "hooks", scope: "report" })).token);
  await add("pdf-tools");
});

const add = (name: string, namespace?: string) => addLiveSkill({ "SKILL.md": skillMd(name) }, namespace);
const hook = (payload: object) => rest(reporter, "POST /usage/claude-code", payload);
const report = (...events: object[]) => rest(reporter, "POST /usage/loads", { events });
const statsOf = async (skill: string) => (await execute(listSkillStats, admin, { skills: [skill] })).items[0];
const unregistered = async (person = admin) => (await execute(listUnregistered, person, {})).items;

test("both hooks count once each, as loads and never as calls, and nothing else of them is kept", async () => {
  const common = { session_id: "s1", cwd: "/home/PRIVATE", transcript_path: "/PRIVATE.jsonl" };
  const chosen = {
    ...common,
    hook_event_name: "PostToolUse",
    tool_name: "Skill",
    tool_input: { skill: "kit:pdf-tools PRIVATE", args: "PRIVATE" },
    tool_use_id: "toolu_1",
  };
  const typed = {
    ...common,
    hook_event_name: "UserPromptExpansion",
    expansion_type: "slash_command",
    command_name: "pdf-tools",
    command_args: "PRIVATE",
    prompt: "/pdf-tools PRIVATE",
    prompt_id: "p1",
  };
  const otherTool = { ...chosen, tool_name: "Bash", tool_use_id: "toolu_2" };
  const misnamed = ["/home/PRIVATE/SKILL.md", "写周报，给PRIVATE写"].map((skill) => ({
    ...chosen,
    tool_input: { skill },
  }));
  const answers = await Promise.all([chosen, chosen, typed, typed, otherTool, ...misnamed].map(hook));
  expect(answers.map(({ status, body }) => [status, body])).toEqual(answers.map(() => [200, {}]));
  expect(await statsOf("default/pdf-tools")).toMatchObject({ loads: 2, calls: 0, successRate: null });

  const everything = await dumpTables();
  expect(everything).toContain("kit:pdf-tools");
  expect(everything).not.toMatch(/PRIVATE|home\/private|给private/);
  expect((await execute(listClients, viewer, {})).items).toMatchObject([
    { client: "claude-code-hooks", own: { token: "hooks" }, team: null },
  ]);
});

test("a batch counts a repeat once, finds a Chinese name, and lists what the catalog lacks", async () => {
  const minutes = await add("会议纪要");
  const events = [
    { skill: "会议纪要", id: "1", client: "Codex", prompt: "dropped" },
    { skill: minutes, id: "2" },
    { skill: "Home-Made", id: "3" },
    { skill: "汇忆纪要", id: "4" },
  ];
  expect((await report(...events)).body).toEqual({ counted: 4, repeated: 0 });
  expect((await report(...events)).body).toEqual({ counted: 0, repeated: 4 });
  expect((await report({ skill: "default/会议纪要", id: "1" })).body.repeated).toBe(1);
  expect(await statsOf(minutes)).toMatchObject({ loads: 2 });
  expect(await unregistered()).toMatchObject([
    { name: "home-made", loads: 1, people: 1 },
    { name: "汇忆纪要" },
  ]);
  expect(await unregistered(await addPerson("viewer"))).toEqual([]);
  for (const [event, cause] of [
    [{ skill: "home-made", at: "2001-01-01T00:00:00Z" }, "within the last year"],
    [{ skill: "docs/salaries.md" }, "not a path or sentence"],
  ] as const)
    expect(await report(event)).toMatchObject({
      status: 422,
      body: { detail: expect.stringContaining(cause) },
    });
});

test("a shared name counts for the skill that was installed, and a private skill's for nobody outside it", async () => {
  await addNamespace("team", "open");
  await add("pdf-tools", "team");
  await add("payroll", "hush");
  await report({ skill: "pdf-tools" }, { skill: "payroll" }, { skill: "hush/payroll" });
  admin = await reload(admin);
  expect(await unregistered()).toMatchObject([{ name: "pdf-tools", namesakes: { length: 2 } }]);
  await execute(recordInstall, admin, { skill: "default/pdf-tools" });
  await execute(recordInstall, await reload(viewer), { skill: "team/pdf-tools" });
  await report({ skill: "pdf-tools" });
  expect(await sql("SELECT skill_id FROM loads WHERE skill_id IS NOT NULL")).toEqual([
    { skill_id: "team/pdf-tools" },
  ]);
});

test("a nested skill's load counts and its folder is not kept, and a report can name the version", async () => {
  await hook({ tool_name: "Skill", tool_input: { skill: "apps/private.web:pdf-tools" } });
  await report({ skill: "pdf-tools@1.0.0" });
  expect(await statsOf("default/pdf-tools")).toMatchObject({ loads: 2 });
  expect(
    await sql("SELECT l.name, number FROM loads l LEFT JOIN versions v ON v.id = version_id ORDER BY l.name"),
  ).toEqual([
    { name: "pdf-tools", number: null },
    { name: "pdf-tools@1.0.0", number: "1.0.0" },
  ]);
});

test("a nested skill's folder may have brackets and spaces, and none of it is kept", async () => {
  await hook({ tool_name: "Skill", tool_input: { skill: "app/(shop)/[id]:pdf-tools see notes/a.md:12" } });
  await hook({ hook_event_name: "UserPromptExpansion", command_name: "前端/my app:pdf-tools" });
  await hook({ tool_name: "Skill", tool_input: { skill: "pkg/my lib:pdf-tools" } });
  expect(await sql("SELECT name FROM loads")).toEqual(
    Array.from({ length: 3 }, () => ({ name: "pdf-tools" })),
  );
});

test("an agent finds a skill by its plugin's prefix or its Russian name, and a file by the skill's placeholder", async () => {
  const files = {
    "cider/.claude-plugin/plugin.json": '{"name": "cider"}',
    "cider/skills/setup/SKILL.md": skillMd("setup"),
    "hive/.claude-plugin/plugin.json": '{"name": "hive"}',
    "hive/skills/setup/SKILL.md": skillMd("setup", "Registers sensors."),
    "report/SKILL.md": `${skillMd("Отчёт")}Read \${CLAUDE_SKILL_DIR}/references/a.md.`,
    "report/references/a.md": "A tray has 12 cells.",
  };
  await publishAll(await findSkills(sourceFiles(files), "repo"), {
    actor: admin,
    namespace: "default",
    name: "repo",
  });
  const find = await loadSkillFinder();
  expect(["hive:setup", "Отчёт"].map((name) => find(name).map(({ id }) => id))).toEqual([
    ["default/hive-setup"],
    ["default/report"],
  ]);
  expect((await execute(loadSkill, viewer, { skill: "default/report" })).notice).toContain(
    "means this skill's folder",
  );
  const path = "${CLAUDE_SKILL_DIR}/references/a.md";
  expect(
    (await execute(getFile, viewer, { skill: "default/report", version: "1.0.0", path })).text,
  ).toContain("12 cells");
});
