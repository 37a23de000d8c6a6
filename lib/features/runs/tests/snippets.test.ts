import { beforeAll, expect, test } from "vitest";

import { setSkillPolicy } from "@/lib/features/approvals/policies/set-approval-policy";
import type { PolicyRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import { listAuditEvents } from "@/lib/features/audit/list-audit-events";
import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { countUsage } from "@/lib/features/insights/usage/shared/count-usage";
import { compareCanary } from "@/lib/features/registry/canaries/internal/canary-metrics";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { restrictRunners } from "@/lib/features/registry/catalog/restrict-runners";
import { pruneRuns } from "@/lib/features/system/retention/internal/prune-runs";
import { database } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { LIMITS } from "@/lib/platform/limits";
import { withDatabase } from "@/lib/testing/database";
import { type Files, senderSkill, skillMd } from "@/lib/testing/files";
import { addNamespace, addPerson, throughToken, tokenFor } from "@/lib/testing/people";
import { bearer, rest } from "@/lib/testing/rest";
import { addSecret, pythonSkill } from "@/lib/testing/runs";
import { addLiveSkill, approve, messagesTo, readRun, work } from "@/lib/testing/skills";

import { getRunFile } from "../get-run-file";
import { getRunOptions } from "../get-run-options";
import { repeatRun } from "../repeat-run";
import { startSnippet } from "../snippets/start-snippet";
import { startRun } from "../start-run";

let admin: Person, operator: Person, approver: Person;

withDatabase("file");
beforeAll(async () => {
  await addNamespace("closed", "open");
  admin = await addPerson("admin");
  operator = await addPerson("operator");
  approver = await addPerson("approver");
  await allowSnippets("default", true);
});

const allowSnippets = (name: string, allowSnippets: boolean, as = admin) =>
  execute(configureNamespace, as, { name, allowSnippets });
const addGuide = (name: string, files: Files = {}, namespace = "default") =>
  addLiveSkill({ "SKILL.md": skillMd(name, "Tells an agent what to write."), ...files }, namespace);
const start = (skill: string, code = "print(1)", more = {}, as = operator) =>
  execute(startSnippet, as, { skill, code, ...more });
const setRules = (skill: string, ...rules: PolicyRule[]) => execute(setSkillPolicy, admin, { skill, rules });

test("snippets are off until an admin allows them in the console, and turning them off stops a queued one", async () => {
  const skill = await addGuide("guide", {}, "closed");
  await expect(start(skill)).rejects.toThrow("Snippets are turned off in the namespace closed.");
  await expect(allowSnippets("closed", true, await throughToken(admin))).rejects.toThrow(
    "An API token can't",
  );
  await allowSnippets("closed", true);
  const queued = await start(skill);
  await allowSnippets("closed", false);
  expect(await work(queued)).toMatchObject({ status: "failed", error: { code: "forbidden" }, attempts: 0 });
  await expect(execute(repeatRun, operator, { id: queued.id })).rejects.toThrow("turned off");
  expect((await execute(getRunOptions, operator, queued)).cannotRepeat).toContain("turned off");
});

test("each language runs with the files of a skill that has only instructions, and with input files", async () => {
  const skill = await addGuide("letters", {
    "core/greeting.py": "WORD = 'Hello'",
    "scripts/sign.py": "from parts import folder\nprint((folder.ROOT / 'assets' / 'name.txt').read_text())",
    "scripts/parts/folder.py": "import pathlib\nROOT = pathlib.Path(__file__).absolute().parents[2]",
    "assets/name.txt": "Bob",
    "core/greeting.cjs": "exports.word = 'Hi'",
    "package.json": '{"type": "module"}',
  });
  const files = [{ name: "in/name.txt", base64: btoa("Ada") }];
  const python = `from core.greeting import WORD
open("letter.txt", "w").write(WORD + " " + open("in/name.txt").read())
print("{{ input.code }}")`;
  const { body } = await rest(bearer(await tokenFor(operator)), `POST /skills/${skill}/snippets`, {
    code: python,
    files,
    taskId: "letters",
  });
  const run = await work(body);
  expect(run).toMatchObject({
    isSnippet: true,
    status: "succeeded",
    result: { content: "{{ input.code }}" },
  });
  const letter = await execute(getRunFile, operator, {
    id: run.id,
    number: run.artifacts[0]!.url.split("/").at(-1)!,
  });
  expect(await letter.text()).toBe("Hello Ada");

  const printed = async (language: string, code: string, more = {}) => {
    const { result, error } = await work(await start(skill, code, { language, ...more }));
    return result?.content ?? error;
  };
  expect(await printed("javascript", 'console.log(require("./core/greeting.cjs").word)')).toBe("Hi");
  expect(
    await printed("javascript", 'import { word } from "./core/greeting.cjs"; console.log(await word)'),
  ).toBe("Hi");
  expect(
    await printed("shell", "tr a-z A-Z < letter.txt", { files: ["letter.txt"], taskId: "letters" }),
  ).toBe("HELLO ADA");
  const signed = await work(
    await start(skill, "python scripts/sign.py > /tmp/name; cat /tmp/name", { language: "shell" }),
  );
  expect(signed).toMatchObject({ result: { content: "Bob" }, artifacts: [{ name: "tmp/name" }] });
  expect(await printed("python", "\nprint(missing)")).toMatchObject({
    message: expect.stringContaining("(__snippet__.py, line 2)"),
    advice: expect.stringContaining("Correct the snippet"),
  });
});

test("snippets edit a task's workspace in turn", async () => {
  const skill = await addGuide("editor");
  const append = async (word: string) =>
    work(
      await start(skill, `echo ${word} >> notes.txt; xargs < notes.txt`, {
        language: "shell",
        taskId: "edit",
        workspace: true,
      }),
    );
  await append("one");
  expect((await append("two")).result?.content).toBe("one two");
});

test("a snippet has none of the secrets, capabilities or fallbacks that its skill has", async () => {
  await addSecret("API_KEY", "a made-up secret");
  const probe = `import os, skillyard
found = ["API_KEY" in os.environ]
try:
    skillyard.inbox.send("${operator.email}", "Hello")
    found.append("sent")
except skillyard.CapabilityError as error:
    found.append(error.code)
`;
  const fields = {
    name: "armed",
    permissions: { allow: ["inbox.send"], secrets: ["API_KEY"] },
    fallback: "Later.",
  };
  const skill = await addLiveSkill(pythonSkill(fields, `${probe}return found`));
  await setRules(skill, { decision: "allow" });

  const snippet = await work(await start(skill, `${probe}raise ValueError(found)`));
  expect(snippet).toMatchObject({ status: "failed", fallback: null, effects: [] });
  expect(snippet.error?.message).toContain("[False, 'permission_denied']");
  expect(await messagesTo(operator)).toEqual([]);
  const own = await work(await work(await execute(startRun, operator, { skill })));
  expect(own.result?.data).toEqual([true, "sent"]);
});

test("the skill's runners and the visibility of its files decide who may run one", async () => {
  const skill = await addGuide("guarded");
  await expect(start(skill, "1", {}, await addPerson("viewer"))).rejects.toMatchObject({ code: "forbidden" });
  const queued = await start(skill);
  await execute(configureSkill, admin, { skill, serverOnly: true });
  await expect(start(skill)).rejects.toThrow("You can't read the files of default/guarded");
  expect(await work(queued)).toMatchObject({ status: "failed", error: { code: "forbidden" }, attempts: 0 });
  expect(await start(skill, "1", {}, approver)).toMatchObject({ status: "queued" });
  await execute(restrictRunners, admin, { skill, people: [operator.email], roles: [], groups: [] });
  await expect(start(skill, "1", {}, approver)).rejects.toThrow("Only certain people may run");
});

test("a policy judges snippets, and can tell them from the skill's own runs", async () => {
  const skill = await addLiveSkill(pythonSkill({ name: "ruled" }, "return 1"));
  await setRules(skill, { when: "input.amount > 100", decision: "ask" });
  expect(await start(skill)).toMatchObject({
    status: "rejected",
    notice: expect.stringContaining("input.amount is missing"),
  });
  await setRules(skill, { when: "run.isSnippet", decision: "ask" });
  expect(await start(skill)).toMatchObject({ status: "waiting_approval" });
  const lookalike = { language: "python", code: "print(1)" };
  expect(await execute(startRun, operator, { skill, input: lookalike })).toMatchObject({
    status: "queued",
    isSnippet: false,
  });
  await expect(start(skill, "1", { dryRun: true })).rejects.toMatchObject({ code: "invalid_input" });
});

test("guarantee 5: a high-risk skill's snippet waits, and its approval binds the code", async () => {
  const skill = await addLiveSkill(senderSkill({ name: "risky" }));
  const [honest, changed, relabelled] = [
    await start(skill, "print('a')"),
    await start(skill),
    await start(skill),
  ];
  expect(honest).toMatchObject({
    status: "waiting_approval",
    previewing: false,
    input: { code: "print('a')" },
  });
  for (const run of [honest, changed, relabelled]) await approve(approver, run);
  const input = JSON.stringify({ ...changed.input, code: "print('b')" });
  await database().run.update({ where: { id: changed.id }, data: { input } });
  await database().run.update({ where: { id: relabelled.id }, data: { isSnippet: false } });

  expect(await work(honest)).toMatchObject({ status: "succeeded", result: { content: "a" } });
  for (const run of [changed, relabelled]) expect((await work(run)).error?.code).toBe("approval_mismatch");
  expect(await execute(repeatRun, operator, { id: honest.id })).toMatchObject({
    isSnippet: true,
    status: "waiting_approval",
  });
});

test("a snippet is audited without its code, is no part of its skill's metrics, and is pruned", async () => {
  const skill = await addLiveSkill(
    pythonSkill({ name: "healthy", fallback: { cache: true } }, "raise ValueError()"),
  );
  const run = await work(await start(skill, "print('canary')"));
  const { items } = await execute(listAuditEvents, admin, { target: run.id });
  expect(items.map(({ sentence }) => sentence)).toContainEqual(
    expect.stringContaining(`ran a snippet with ${skill}`),
  );
  expect(JSON.stringify(items)).not.toContain("canary");

  const db = database();
  await countUsage();
  expect(await db.dailyMetrics.count({ where: { skillId: skill } })).toBe(0);
  const { versionId } = await db.run.findUniqueOrThrow({ where: { id: run.id } });
  expect((await compareCanary(db, { versionId, startedAt: new Date(0) }, versionId)).canary.calls).toBe(0);
  // With the same input, the snippet's output must not be served as the skill's cached result.
  expect((await work(await execute(startRun, operator, { skill, input: run.input }))).status).toBe("failed");

  await db.$transaction((tx) => pruneRuns(tx, new Date(Date.now() + 60_000)));
  expect(await readRun(run.id)).toMatchObject({ isSnippet: true, result: null });
  expect((await readRun(run.id)).input).toEqual({});
});

test("bad input is refused with its field named, and an idempotency key gives one run", async () => {
  const skill = await addGuide("strict");
  await expect(start(skill, " \n")).rejects.toThrow("code: The code can't be empty");
  await expect(start(skill, "#".repeat(LIMITS.snippetLength + 1))).rejects.toThrow(/^code: .*100,?000/);
  await expect(start(skill, "1", { language: "ruby" })).rejects.toThrow(/^language: /);
  await expect(start(skill, "1", { files: ["a.txt"] })).rejects.toThrow(/^files.0: /);
  const { id } = await start(skill, "1", { idempotencyKey: "once" });
  expect((await start(skill, "1", { idempotencyKey: "once" })).id).toBe(id);
  await expect(start(skill, "2", { idempotencyKey: "once" })).rejects.toMatchObject({
    code: "idempotency_mismatch",
  });
});
