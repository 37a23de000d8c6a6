import { afterEach, beforeAll, expect, test } from "vitest";

import { setNamespacePolicy, setSkillPolicy } from "@/lib/features/approvals/policies/set-approval-policy";
import type { PolicyRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import { createDraft } from "@/lib/features/authoring/drafts/create-draft";
import { editSkill } from "@/lib/features/authoring/drafts/edit-skill";
import { saveDraftFile } from "@/lib/features/authoring/drafts/save-draft-file";
import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { restrictRunners } from "@/lib/features/registry/catalog/restrict-runners";
import { prunePayloads } from "@/lib/features/system/retention/jobs/prune-payloads";
import { setRetention } from "@/lib/features/system/retention/set-retention";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { LIMITS } from "@/lib/platform/limits";
import { auditTrail, sql, withDatabase } from "@/lib/testing/database";
import { type Files, senderSkill, skillMd } from "@/lib/testing/files";
import { breachesOf } from "@/lib/testing/openai-rules";
import { addNamespace, addPerson, reload } from "@/lib/testing/people";
import { addSecret } from "@/lib/testing/runs";
import { setEnv, startModel, startWeb } from "@/lib/testing/servers";
import { addLiveSkill, messagesTo, publish, readRun, work } from "@/lib/testing/skills";
import { callTool, repeatLast, replyBy } from "@/lib/testing/tool-model";

import { cancelTryout } from "../cancel-tryout";
import { continueTryout } from "../continue-tryout";
import { deleteTryout } from "../delete-tryout";
import { getTryout } from "../get-tryout";
import { getTryoutFile } from "../get-tryout-file";
import { getTryoutOptions } from "../get-tryout-options";
import { getTryoutProgress } from "../get-tryout-progress";
import { answerTryouts } from "../jobs/answer-tryouts";
import { listTryouts } from "../list-tryouts";
import { converse } from "../shared/converse";
import { resolveSubject } from "../shared/resolve-subject";
import type { SubjectReference } from "../shared/subject";
import { startTryout } from "../start-tryout";

let admin: Person, operator: Person;

withDatabase("file");
beforeAll(async () => {
  await addNamespace("lab", "open");
  [admin, operator] = [await addPerson("admin"), await addPerson("operator")];
  await execute(configureNamespace, admin, { name: "lab", allowSnippets: true });
});
afterEach(() => database().tryout.deleteMany());

const addGuide = (name: string, files: Files = {}, namespace = "default") =>
  addLiveSkill({ "SKILL.md": skillMd(name), ...files }, namespace);
const setRules = (skill: string, ...rules: PolicyRule[]) => execute(setSkillPolicy, admin, { skill, rules });
const start = (subject: SubjectReference, more = {}, as = operator) =>
  execute(startTryout, as, { ...subject, prompt: "Help me", ...more });
const options = (subject: SubjectReference, as = operator) => execute(getTryoutOptions, as, subject);
const last = async ({ id }: { id: string }, as = operator): Promise<any> =>
  (await execute(getTryout, as, { id })).messages.at(-1);
const file = (name: string, text: string) => ({ name, base64: Buffer.from(text).toString("base64") });
const never = () => new Promise<never>(() => {});

/** Does what a worker does: answers every try, and executes the dry runs that they queue. */
async function answer(tryout: { id: string }, as = operator) {
  const job = runJob(answerTryouts).then(() => true);
  const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
  while (!(await Promise.race([job, pause()])))
    for (const run of await database().run.findMany({ where: { status: "queued" } })) await work(run);
  return last(tryout, as);
}

async function draftWith(files: Record<string, string>, from: { id: string }, as = operator) {
  for (const [path, text] of Object.entries(files))
    await execute(saveDraftFile, as, { id: from.id, path, text });
  return { draft: from.id };
}

test("the model reads files and makes a dry run, each step is stored as it happens, and a follow-up has it all", async () => {
  const skill = await addGuide("shouter", {
    "style.md": "Be loud.",
    "evals/evals.json": "{}",
    "scripts/shout.py":
      'import sys\nopen("out.txt", "w").write(open(sys.argv[1]).read().upper())\nprint("done")',
  });
  expect((await options({ skill })).cannotTry).toContain("SKILLYARD_CHAT_MODEL is not set");
  await expect(start({ skill })).rejects.toThrow("SKILLYARD_CHAT_MODEL is not set");

  let seenMeanwhile: any;
  const model = await startModel(
    replyBy(() => [
      { call: "read_file", input: { path: "{baseDir}/style.md" } },
      { call: "read_file", input: { path: "evals/evals.json" } },
      { call: "read_file", input: "{broken" },
      { call: "delete_all", input: {} },
    ]),
    replyBy(async () => {
      seenMeanwhile = await last(tryout);
      return [{ call: "run_skill", input: { args: ["纪要.txt"] } }];
    }),
    replyBy(() => "Shouted.\0"),
    callTool("read_file", { path: "out.txt" }),
    repeatLast,
  );
  const tryout = await start({ skill }, { files: [file("../纪要.txt", "hello")] });
  const { id } = tryout;
  await expect(execute(continueTryout, operator, { id, prompt: "And?" })).rejects.toThrow("still answering");
  const first = await answer(tryout);
  expect(seenMeanwhile).toMatchObject({ status: "running", steps: { length: 4 } });
  expect(first).toMatchObject({
    status: "answered",
    answer: "Shouted.\uFFFD",
    usage: { inputTokens: 300, outputTokens: 30 },
    steps: [
      { output: "Be loud.", error: null },
      { error: "evals/evals.json was not found." },
      { error: "The tool's arguments must be a JSON object." },
      { error: "There is no tool named delete_all." },
      { output: "Status: succeeded\nFiles written: out.txt\nOutput: done" },
    ],
  });
  expect(await readRun(first.steps[4].runId)).toMatchObject({
    dryRun: true,
    requester: { email: operator.email },
  });
  const number = first.writtenFiles[0].url.split("/").at(-1);
  expect(await (await execute(getTryoutFile, operator, { id, number })).text()).toBe("HELLO");
  expect(model.asked()[0].messages[0].content).toMatch(/Instructions\.[^]*- style\.md[^]*- 纪要\.txt/);
  expect(breachesOf(model.asked()[0].tools)).toEqual([]);

  await execute(continueTryout, operator, { id, prompt: "Show it" });
  expect((await answer(tryout)).answer).toBe("HELLO");
  const roles = model.asked()[3].messages.map(({ role }: any) => role[0]);
  expect(roles.join("")).toBe("suatatatatatau");
  expect(
    await sql(
      "SELECT calls, input_tokens::int FROM daily_tokens WHERE purpose = 'try' AND facet = 'version' AND key = $1 AND skill_id <> ''",
      `${skill}@${tryout.version}`,
    ),
  ).toEqual([{ calls: 5, input_tokens: 500 }]);

  // Not even an admin sees another person's try.
  for (const operation of [getTryout, getTryoutProgress, cancelTryout, deleteTryout])
    await expect(execute(operation as never, admin, { id } as never)).rejects.toMatchObject({
      code: "not_found",
    });
  await expect(execute(getTryoutFile, admin, { id, number })).rejects.toMatchObject({ code: "not_found" });
  expect((await execute(listTryouts, admin, {})).items).toEqual([]);
  expect((await execute(listTryouts, operator, { skill })).items).toMatchObject([{ id, title: "Help me" }]);

  await execute(setRetention, admin, { days: 30 });
  await runJob(prunePayloads);
  expect(await database().tryoutFile.count()).toBe(2);
  await sql("UPDATE tryouts SET updated_at = now() - interval '31 days'");
  await runJob(prunePayloads);
  expect([await database().tryoutMessage.count(), await database().tryoutFile.count()]).toEqual([0, 0]);
});

test("each limit ends an answer and is named, and input past a limit is refused", async () => {
  const skill = await addGuide("looper", {
    "long.md": "x".repeat(LIMITS.tryToolOutputLength + 5),
    "a.md": "a",
  });
  await startModel(callTool("read_file", { path: "long.md" }), callTool("read_file", { path: "a.md" }));
  const stopped = await answer(await start({ skill }));
  expect(stopped).toMatchObject({
    status: "stopped",
    stoppedBy: "steps",
    reason: "Stopped at the limit of 20 steps.",
  });
  expect(stopped.steps).toHaveLength(LIMITS.trySteps);
  expect(stopped.steps[0]).toMatchObject({
    isTruncated: true,
    output: expect.stringMatching(/20000 of 20005 characters.]$/),
  });

  const subject = await resolveSubject(database(), operator, { skill });
  const usage = { purpose: "try", namespace: "default" } as const;
  const ask = (limits: object) =>
    converse({
      subject,
      person: operator,
      prompt: "Go",
      usage,
      limits,
      signal: new AbortController().signal,
    });
  const byTokens = await ask({ tokens: 1000 });
  expect(byTokens.stoppedBy).toBe("tokens");
  expect(byTokens.usage.inputTokens + byTokens.usage.outputTokens).toBeLessThanOrEqual(1000);
  await startModel(never);
  expect((await ask({ seconds: 0.05 })).stoppedBy).toBe("time");
  await startModel((_, response) =>
    response.end(JSON.stringify({ choices: [{ finish_reason: "length", message: { content: "Half" } }] })),
  );
  expect(await ask({})).toMatchObject({ stoppedBy: "answer_length", answer: "Half" });

  const big = [file("big", "x".repeat(LIMITS.tryFileBytes + 1))];
  await expect(start({ skill }, { files: big })).rejects.toMatchObject({ code: "too_large" });
  await expect(start({ skill }, { files: [{ name: "a", base64: "%" }] })).rejects.toThrow("can't be decoded");
  await expect(start({ skill }, { draft: "also" })).rejects.toThrow("either a skill or a draft");
});

test("a slow try holds up no other, and ends clearly when it is cancelled, or its model or worker fails", async () => {
  const skill = await addGuide("plain");
  const model = await startModel(async (request, response) =>
    request.body.includes("Refuse")
      ? response.writeHead(400).end('{"error": {"message": "No"}}')
      : replyBy(() => (request.body.includes("Hang") ? never() : "Hi"))(request, response),
  );
  const hang = () => start({ skill }, { prompt: "Hang" });
  const [cancelled, interrupted, refused] = [
    await hang(),
    await hang(),
    await start({ skill }, { prompt: "Refuse" }),
  ];
  await expect(hang()).rejects.toMatchObject({ code: "rate_limited" });
  const quick = await start({ skill }, {}, admin);
  const stopping = new AbortController();
  const worker = runJob(answerTryouts, stopping.signal);
  await expect.poll(async () => (await last(quick, admin)).answer).toBe("Hi");
  await expect
    .poll(() => last(refused))
    .toMatchObject({ status: "failed", reason: expect.stringContaining("400 No") });
  await expect.poll(() => model.received).toHaveLength(4);
  // Plain instructions need no model that can call tools.
  expect(model.asked()[0]).not.toHaveProperty("tools");

  await execute(cancelTryout, operator, { id: cancelled.id });
  await expect.poll(() => database().jobLock.count()).toBe(1);
  stopping.abort();
  await worker;
  const lost = { status: "failed", reason: expect.stringContaining("The worker stopped") };
  expect([await last(cancelled), await last(interrupted)]).toMatchObject([{ status: "cancelled" }, lost]);

  // A killed worker leaves its message running, and its lock expires.
  const orphan = await hang();
  await sql("UPDATE tryout_messages SET status = 'running' WHERE status = 'queued'");
  expect(await answer(orphan)).toMatchObject(lost);
  expect(model.received).toHaveLength(4);
});

test("a try obeys runners and deny rules, sends no effect, and checks again when it starts", async () => {
  const model = await startModel(
    replyBy(() =>
      ["Hello", "Forbidden"].map((text) => ({ call: "run_skill", input: { to: admin.email, text } })),
    ),
    "Done",
  );
  const sender = await addLiveSkill(senderSkill());
  await setRules(sender, { when: "{{ input.text == 'Forbidden' }}", decision: "deny" });
  expect((await answer(await start({ skill: sender }))).steps).toMatchObject([
    { output: expect.stringContaining(`Not sent, as this is a dry run: inbox.send ${admin.email}`) },
    { runId: null, error: expect.stringContaining("denie") },
  ]);
  expect(await messagesTo(admin)).toEqual([]);

  const skill = await addGuide("guarded");
  await expect(start({ skill }, {}, await addPerson("viewer"))).rejects.toMatchObject({ code: "forbidden" });
  await setRules(skill, { when: "{{ input.amount < `5` }}", decision: "allow" }, { decision: "deny" });
  await expect(start({ skill })).rejects.toThrow("denie");
  await setRules(skill, { decision: "ask" });
  const queued = await start({ skill });
  await execute(restrictRunners, admin, { skill, people: [admin.email], roles: [] });
  expect(await answer(queued)).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("Only certain people"),
  });
  expect(model.received).toHaveLength(2);
});

test("a server-only skill's files reach the model only for someone who may read them", async () => {
  const skill = await addGuide("recipe", { "secret.md": "The secret sauce" });
  const model = await startModel(
    replyBy(({ messages }) =>
      messages.length > 2 ? messages.at(-1).content : [{ call: "read_file", input: { path: "secret.md" } }],
    ),
  );
  const earlier = await start({ skill });
  await answer(earlier);
  await execute(configureSkill, admin, { skill, serverOnly: true });
  await expect(last(earlier)).rejects.toMatchObject({ code: "not_found" });
  expect((await execute(listTryouts, operator, {})).items).toEqual([]);

  const hidden = await answer(await start({ skill }, { files: [file("mine.txt", "Mine")] }));
  expect(hidden.answer).toBe("Error: secret.md was not found.");
  expect(JSON.stringify(model.asked().slice(2))).not.toMatch(/sauce|- secret/);
  expect((await answer(await start({ skill }, {}, admin), admin)).answer).toBe("The secret sauce");
});

test("a draft's script gets no capability or secret, runs only where snippets may, and is audited", async () => {
  await addSecret("API_KEY", "a made-up secret", "lab");
  const code = `const key = process.env.API_KEY ?? "no key";
    export const main = (_, { inbox }) => inbox.send("${admin.email}", "Hi").catch((error) => [key, error.message]);`;
  const files = {
    "SKILL.md": skillMd("greedy"),
    "skill.json": JSON.stringify({
      executor: { entrypoint: "index.mjs:main" },
      permissions: { allow: ["inbox.send"], secrets: ["API_KEY"] },
    }),
    "index.mjs": code,
  };
  const create = async (namespace: string) =>
    draftWith(files, await execute(createDraft, operator, { namespace, name: "greedy" }));
  const [allowed, off] = [await create("lab"), await create("default")];
  await startModel(
    replyBy(({ messages }) =>
      messages.at(-1).role === "tool" ? "Done" : [{ call: "run_skill", input: {} }],
    ),
  );

  const tryout = await start(allowed);
  expect((await answer(tryout)).steps[0].output).toContain(
    'Data: ["no key","This skill was not granted inbox.send."]',
  );
  expect((await options(off)).cannotRunScripts).toContain("Snippets are turned off");
  expect((await answer(await start(off))).steps[0].error).toBe("There is no tool named run_skill.");
  expect((await auditTrail()).filter(({ action }) => action === "tryouts.runScript")).toMatchObject([
    { actor: operator.email, target: allowed.draft, after: { script: "index.mjs" } },
  ]);
  await expect(start(allowed, {}, admin)).rejects.toMatchObject({ code: "not_found" });

  await execute(setNamespacePolicy, admin, {
    name: "lab",
    rules: [{ when: "{{ run.isSnippet }}", decision: "ask" }],
  });
  await draftWith({ "more.md": "More" }, { id: allowed.draft });
  await execute(continueTryout, operator, { id: tryout.id, prompt: "Again" });
  expect(await answer(tryout)).toMatchObject({
    draftChanged: true,
    steps: [{ error: expect.stringContaining("no tool") }],
  });
  expect((await options(allowed)).cannotRunScripts).toContain("may need approval");
  await execute(setNamespacePolicy, admin, { name: "lab", rules: [] });

  // A version in review is no more trusted than a draft.
  const { skill, version } = await publish(await reload(admin), files, { namespace: "lab" });
  expect(await options({ skill: `${skill}@${version}` })).toMatchObject({
    cannotTry: null,
    scripts: "refused",
  });
});

test("a draft can't get round the rules of the skill that it changes or was copied from, or choose packages", async () => {
  await startModel(callTool("run_skill"), repeatLast);
  const skill = await addGuide("origin", { "scripts/a.py": "print(1)" }, "lab");
  const edit = { draft: (await execute(editSkill, operator, { skill })).id };
  const copy = await draftWith(
    { "scripts/a.py": "print(2)" },
    await execute(createDraft, operator, { namespace: "lab", name: "copy", copyOf: skill }),
  );
  const both = async (field: "cannotTry" | "cannotRunScripts") => [
    (await options(edit))[field],
    (await options(copy))[field],
  ];
  const twice = (text: string) => [expect.stringContaining(text), expect.stringContaining(text)];

  const index = await startWeb({ answer: (_, response) => response.writeHead(404).end() });
  setEnv("SKILLYARD_PYTHON_INDEX", index.url);
  await draftWith({ "requirements.txt": "not-a-real-package==1.0" }, { id: edit.draft });
  expect((await answer(await start(edit))).answer).toBe("Status: succeeded\nData: 1");
  expect(index.received).toEqual([]);

  await execute(configureSkill, admin, { skill, treatAsHighRisk: true });
  expect(await both("cannotRunScripts")).toEqual(twice("may need approval"));
  await setRules(skill, { decision: "deny" });
  expect(await both("cannotTry")).toEqual(twice("denie"));
  await setRules(skill);
  await execute(restrictRunners, admin, { skill, people: [admin.email], roles: [] });
  expect(await both("cannotTry")).toEqual(twice("Only certain people"));
  await execute(restrictRunners, admin, { skill, people: [], roles: [] });
  await execute(configureSkill, admin, { skill, serverOnly: true });
  for (const subject of [edit, copy]) await expect(start(subject)).rejects.toThrow(/server-only|not found/);
});
