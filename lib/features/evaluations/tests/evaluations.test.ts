import { expect, test } from "vitest";

import { createDraft } from "@/lib/features/authoring/drafts/create-draft";
import { editSkill } from "@/lib/features/authoring/drafts/edit-skill";
import { publishDraft } from "@/lib/features/authoring/drafts/publish-draft";
import { saveDraftFile } from "@/lib/features/authoring/drafts/save-draft-file";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { restrictRunners } from "@/lib/features/registry/catalog/restrict-runners";
import { prunePayloads } from "@/lib/features/system/retention/jobs/prune-payloads";
import { setRetention } from "@/lib/features/system/retention/set-retention";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { answerAndJudge, apologySkill } from "@/lib/testing/evaluations";
import { echoSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { announceThisMachine } from "@/lib/testing/runs";
import { startModel } from "@/lib/testing/servers";
import { addLiveSkill, noticesTo, publish } from "@/lib/testing/skills";
import { replyBy } from "@/lib/testing/tool-model";

import { cancelEvaluation } from "../cancel-evaluation";
import { addEvaluationCase } from "../cases/add-evaluation-case";
import { deleteEvaluationCase } from "../cases/delete-evaluation-case";
import { updateEvaluationCase } from "../cases/update-evaluation-case";
import { getEvaluation } from "../get-evaluation";
import { getEvaluationAnswers } from "../get-evaluation-answers";
import { getEvaluationPlan } from "../get-evaluation-plan";
import { runEvaluations } from "../jobs/run-evaluations";
import { listEvaluations } from "../list-evaluations";
import { estimateDifference, estimatePassRate } from "../shared/statistics";
import { startEvaluation } from "../start-evaluation";

withDatabase();

const skill = "default/apology";
const extraCase = { prompt: "投诉", expectations: [{ type: "contains" as const, value: "sorry" }] };

async function finish(person: Person, { id }: { id: string }) {
  await runJob(runEvaluations);
  return execute(getEvaluation, person, { id });
}

/** Plays the model, and first does `act` for the request with this number. */
function startModelThatAt(number: number, act: () => Promise<unknown>) {
  let count = 0;
  return startModel(async (request, response) => {
    if (++count === number) await act();
    return answerAndJudge(request, response);
  });
}

test("a difference is clear only over enough cases, whatever the repeats say", () => {
  const verdictOf = (ours: (number | null)[], theirs: (number | null)[]) =>
    estimateDifference(ours, theirs)?.verdict;
  expect(verdictOf([1, 1], [0, 0])).toBe("unclear");
  expect(verdictOf([0, 0, 0], [1, 1, 1])).toBe("worse");
  expect(verdictOf([1, 1, 1], [0, 0, null])).toBe("unclear");
  expect(verdictOf([1, 1, 1, 1, 1, 1], [0, 1, 1, 1, 1, 1])).toBe("unclear");
  // Only pairing shows a steady gain on cases that differ this much.
  expect(verdictOf([0.3, 0.5, 0.7, 0.9, 1, 0.4], [0, 0.2, 0.4, 0.6, 0.7, 0.1])).toBe("better");
  expect(verdictOf([null], [1])).toBeUndefined();
  expect(estimatePassRate([1, 1, 1, null])).toMatchObject({
    value: 1,
    low: expect.closeTo(0.44, 2),
    cases: 3,
  });
});

test("a draft is compared with the live version and no skill, and its evaluation follows its files", async () => {
  await addLiveSkill(apologySkill("no"));
  const [owner, reviewer] = [await addPerson("publisher"), await addPerson("approver")];
  const { id: draft } = await execute(editSkill, owner, { skill });
  const save = (text: string) => execute(saveDraftFile, owner, { id: draft, path: "SKILL.md", text });
  const improved = apologySkill("sorry")["SKILL.md"];
  const { digest } = await save(improved);
  const added = await execute(addEvaluationCase, owner, { draft, ...extraCase });
  expect(await execute(addEvaluationCase, owner, { draft, ...extraCase })).toEqual(added);
  await expect(execute(startEvaluation, owner, { draft })).rejects.toThrow("SKILLYARD_CHAT_MODEL");

  // An edit that even breaks the draft doesn't disturb an evaluation that has begun.
  const { received } = await startModelThatAt(1, () => save(""));
  const plan = await execute(getEvaluationPlan, owner, { draft });
  expect(plan).toMatchObject({ obstacle: null, liveVersion: "1.0.0", callsPerRepeat: { least: 21 } });
  const started = await execute(startEvaluation, owner, { draft, repeats: 2 });
  await expect(execute(startEvaluation, owner, { draft })).rejects.toThrow("already running");
  expect(received).toEqual([]);
  expect(await finish(owner, started)).toMatchObject({
    status: "completed",
    outdated: true,
    done: 24,
    expectations: { modelJudged: 3, assertions: 4 },
    sides: [0, 0, 1].map((value) => ({ passRate: { value, cases: 4 }, tokensPerAnswer: 110 })),
    comparisons: ["live", "baseline"].map((against) => ({ against, difference: { verdict: "better" } })),
  });
  expect(received).toHaveLength(42);
  expect(await noticesTo(owner)).toEqual(["Your evaluation of apology has finished"]);
  expect(
    await sql(
      "SELECT purpose, calls::int FROM daily_tokens WHERE facet = 'all' AND skill_id <> '' ORDER BY purpose",
    ),
  ).toEqual([
    { purpose: "evaluation", calls: 24 },
    { purpose: "judge", calls: 18 },
  ]);
  const { id } = started;
  await expect(execute(getEvaluation, reviewer, { id })).rejects.toMatchObject({ code: "not_found" });

  const stale = await save(`${improved} More.`).then(() => execute(startEvaluation, owner, { draft }));
  await save(improved);
  expect(await finish(owner, stale)).toMatchObject({
    status: "stopped",
    done: 0,
    reason: expect.stringContaining("edited"),
  });
  const { version } = await execute(publishDraft, owner, { id: draft, digest, hold: true });
  const held = { skill: `${skill}@${version}` };
  expect((await execute(listEvaluations, reviewer, held)).items).toMatchObject([
    { id, version, outdated: false },
  ]);
  expect((await execute(listEvaluations, reviewer, { skill })).items).toMatchObject([{ id, outdated: true }]);
  expect((await execute(listEvaluations, reviewer, { skill, current: true })).items).toEqual([]);

  await execute(updateEvaluationCase, reviewer, { ...added, ...extraCase, prompt: "Changed" });
  expect((await execute(getEvaluationPlan, reviewer, held)).cases.at(-1)).toMatchObject({
    prompt: "Changed",
  });
  await execute(deleteEvaluationCase, owner, added);
  const readAnswers = () => execute(getEvaluationAnswers, reviewer, { id, case: 3 });
  const { cases, answers } = await readAnswers();
  expect(cases[3]!.prompt).toBe("投诉");
  expect(answers.slice(0, 3).map(({ content }) => content!.answer)).toEqual(["hello", "no", "sorry"]);

  await sql("UPDATE evaluations SET created_at = now() - interval '1 year'");
  await execute(setRetention, await addPerson("admin"), { days: 30 });
  await runJob(prunePayloads);
  expect((await readAnswers()).answers[2]).toMatchObject({ score: 1, content: null });
});

test("runners and file visibility decide who evaluates, reads results and edits cases", async () => {
  await addLiveSkill(apologySkill("sorry"));
  const [admin, runner, other] = [
    await addPerson("admin"),
    await addPerson("operator"),
    await addPerson("operator"),
  ];
  await startModelThatAt(1, () =>
    execute(restrictRunners, admin, { skill, people: [other.email], roles: [] }),
  );
  const started = await execute(startEvaluation, runner, { skill });
  const { id } = started;
  await expect(execute(cancelEvaluation, other, { id })).rejects.toMatchObject({ code: "forbidden" });
  await expect(execute(addEvaluationCase, other, { skill, ...extraCase })).rejects.toMatchObject({
    code: "forbidden",
  });
  expect(await finish(other, started)).toMatchObject({
    status: "stopped",
    done: 2,
    reason: expect.stringContaining("Only certain people"),
  });

  const outcomesFor = async (person: Person) => {
    const calls = [
      execute(getEvaluation, person, { id }),
      execute(getEvaluationAnswers, person, { id }),
      execute(listEvaluations, person, { skill }),
      execute(getEvaluationPlan, person, { skill }),
      execute(startEvaluation, person, { skill }),
    ];
    return (await Promise.allSettled(calls))
      .map((each) => (each.status === "rejected" ? each.reason.code : "ok"))
      .join();
  };
  const refused = "forbidden,forbidden,forbidden,forbidden,forbidden";
  expect(await outcomesFor(runner)).toBe(refused);
  expect(await outcomesFor(await addPerson("approver"))).toBe("ok,ok,ok,ok,forbidden");
  await execute(configureSkill, admin, { skill, serverOnly: true });
  expect(await outcomesFor(other)).toBe(refused);

  const { id: draft } = await execute(createDraft, runner, { namespace: "default", name: "new" });
  await expect(execute(startEvaluation, runner, { draft })).rejects.toThrow("no cases");
  await expect(execute(getEvaluationPlan, admin, { draft })).rejects.toMatchObject({ code: "not_found" });
});

test("it goes on after a worker stops, and ends at a cancel, a spent budget or a model that keeps failing", async () => {
  await addLiveSkill(apologySkill("sorry"));
  const person = await addPerson("operator");
  const start = () => execute(startEvaluation, person, { skill, repeats: 2 });

  const worker = new AbortController();
  await startModelThatAt(5, async () => worker.abort());
  const interrupted = await start();
  await runJob(runEvaluations, worker.signal);
  expect(await execute(getEvaluation, person, { id: interrupted.id })).toMatchObject({
    status: "running",
    done: 2,
  });
  const { received } = await startModel(answerAndJudge);
  expect(await finish(person, interrupted)).toMatchObject({ status: "completed", done: 12 });
  expect(received).toHaveLength(20);

  const cancelled = await start();
  await startModelThatAt(5, () => execute(cancelEvaluation, person, { id: cancelled.id }));
  expect(await finish(person, cancelled)).toMatchObject({ status: "cancelled", done: 2 });

  await startModel("Neither JSON nor an apology");
  expect(await finish(person, await start())).toMatchObject({
    status: "stopped",
    reason: expect.stringContaining("no usable verdict"),
    sides: [{}, { passRate: null, unscored: 3 }],
    comparisons: [{ difference: null }],
  });

  await startModelThatAt(1, () =>
    database().tokenBudget.create({ data: { namespace: "default", monthlyTokens: 1 } }),
  );
  expect(await finish(person, await start())).toMatchObject({
    status: "stopped",
    done: 2,
    reason: expect.stringContaining("budget"),
  });
  await expect(start()).rejects.toThrow("budget");
});

test("the model gets a case's files, but reaches the rest of evals/ neither by reading nor through a script", async () => {
  await announceThisMachine({ programs: [] });
  const code = `import fs from "node:fs"; export const main = () => fs.readdirSync(new URL(".", import.meta.url)).join();`;
  const evals = [
    {
      prompt: "Go",
      files: ["evals/in.txt"],
      expectations: [{ type: "not_contains", value: "the expected answer" }],
    },
  ];
  const person = await addPerson("publisher");
  await publish(person, {
    ...echoSkill({}, code),
    "evals/evals.json": JSON.stringify(evals),
    "evals/in.txt": "an input",
  });
  const reads = ["evals/in.txt", "evals/evals.json", "./x/../evals/evals.json"].map((path) => ({
    call: "read_file",
    input: { path },
  }));
  const { received } = await startModel(
    replyBy(({ messages }) => (messages.length > 2 ? "Done" : [...reads, { call: "run_skill", input: {} }])),
  );
  const { id } = await finish(
    person,
    await execute(startEvaluation, person, { skill: "default/echo", repeats: 1 }),
  );
  const { answers } = await execute(getEvaluationAnswers, person, { id });
  expect(answers[1]!.content!.steps).toMatchObject([
    { output: "an input" },
    { error: expect.stringContaining("not found") },
    { error: expect.stringContaining("not found") },
    { output: expect.stringMatching(/^(?!.*evals).*index\.mjs/s) },
  ]);
  expect(JSON.stringify(received.map(({ body }) => body))).not.toContain("the expected answer");
});
