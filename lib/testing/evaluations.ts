import { skillMd } from "./files";
import { replyBy } from "./tool-model";

/** A skill that has the model below answer with `word`. Its cases expect "sorry", by an assertion and by the judge. */
export function apologySkill(word: string, caseCount = 3) {
  const evals = Array.from({ length: caseCount }, (_, at) => ({
    prompt: `Complaint ${at + 1}`,
    expectations: ["It apologizes", { type: "contains", value: "sorry" }],
  }));
  return { "SKILL.md": `${skillMd("apology")}Say <${word}>.`, "evals/evals.json": JSON.stringify({ evals }) };
}

/** Plays both the model under test and the judge. */
export const answerAndJudge = replyBy(({ messages: [system, user] }) =>
  system.content.startsWith("You grade")
    ? JSON.stringify({ results: [{ number: 1, met: JSON.parse(user.content).answer === "sorry" }] })
    : (/Say <(\w+)>/.exec(system.content)?.[1] ?? "hello"),
);

/** SQL for one completed, made-up evaluation of a skill's current version, where there is no model to ask. */
export function madeUpEvaluationSql(id: string, skill: string): string {
  const expectations = [{ type: "model", value: "先致歉", weight: 1 }];
  const cases = [{ name: "", prompt: "回复投诉", files: [], reference: "", expectations, source: null }];
  const content = {
    answer: "抱歉",
    steps: [],
    stoppedBy: null,
    judgements: [{ passed: true, reason: null }],
    error: null,
  };
  return `
    WITH added AS (
      INSERT INTO evaluations (id, namespace, version_id, digest, cases, repeats, model, status, requester_id, client)
      SELECT '${id}', s.namespace, v.id, v.digest, '${JSON.stringify(cases)}', 1, '模型', 'completed', (SELECT min(id) FROM users), 'console'
      FROM skills s JOIN versions v ON v.id = s.current_version_id WHERE s.id = '${skill}' RETURNING id
    ) INSERT INTO evaluation_answers (evaluation_id, case_index, repeat, side, score, input_tokens, output_tokens, content)
    SELECT id, 0, 0, side, 1, 100, 10, '${JSON.stringify(content)}'
    FROM added, unnest('{baseline,candidate}'::"EvaluationSide"[]) side`;
}
