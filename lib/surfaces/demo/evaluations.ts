// Made-up evaluations. No model wrote or judged these answers, but the assertions and the statistics are the real ones.

import { range } from "es-toolkit";

import { checkAssertion } from "@/lib/engine/evaluation/assertions";
import type { Expectation } from "@/lib/engine/evaluation/cases";
import { type JudgedAnswer, scoreOf, type Side, sidesOf } from "@/lib/engine/evaluation/rounds";
import { addEvaluationCase } from "@/lib/features/evaluations/cases/add-evaluation-case";
import { storeAnswers } from "@/lib/features/evaluations/shared/store-answers";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { database } from "@/lib/platform/database/database";
import { newId } from "@/lib/platform/ids";
import type { Person } from "@/lib/platform/kernel/actor";
import { DAY_MS } from "@/lib/platform/kernel/days";
import { execute } from "@/lib/platform/kernel/execute";
import { msg } from "@/lib/platform/messages/message";

import type { DemoTeam } from "./people";

const REPEATS = 3;
const MADE_UP = msg("demo_verdict_made_up", "Made up for the demo.");

interface Script {
  skill: string;
  live?: string;
  topics: string[];
  prompt: (topic: string) => string;
  expectations: Omit<Expectation, "weight">[];
  /** The answer, and whether it meets the expectation that the model would judge. `turn` varies it. */
  answer: (side: Side, topic: string, turn: number) => [string, boolean];
}

const CHANGELOG: Script = {
  skill: "default/changelog-writer",
  topics: [
    "Removed the v1 API",
    "Renamed the export command",
    "Dropped Node 18",
    "Made sign-in mandatory",
    "Moved the settings file",
    "Changed the date format",
  ],
  prompt: (topic) =>
    `Write the changelog for 2.0.0. Merged: Fixed a typo; ${topic} (breaking); Added a dark theme.`,
  expectations: [
    { type: "model", value: "Breaking changes come first" },
    { type: "regex", value: "^## 2\\.0\\.0" },
    { type: "contains", value: "dark theme" },
  ],
  answer(side, topic, turn) {
    const isOrdered = side === "baseline" ? turn % 4 === 0 : turn % 9 !== 4;
    const lines = isOrdered ? [`Breaking: ${topic}`, "Fixed a typo"] : ["Fixed a typo", topic];
    const heading = side === "baseline" && turn % 5 !== 1 ? "Here is what's new!" : "## 2.0.0";
    return [[`${heading}\n`, ...lines, "Added a dark theme"].join("\n- "), isOrdered];
  },
};

const COMPLAINTS: Script = {
  skill: "support/tou-su-hui-fu@1.1.0",
  live: "support/tou-su-hui-fu@1.0.0",
  topics: ["快递晚到了五天", "收到的杯子碎了", "发错了颜色", "客服一直没人接", "发票开错了", "少发了一件"],
  prompt: (topic) => `帮我回复这条投诉：“${topic}，太让人失望了。”`,
  expectations: [
    { type: "model", value: "第一句致歉，不辩解" },
    { type: "not_contains", value: "赔偿" },
    { type: "regex", value: "\\d+ ?(小时|天)内" },
  ],
  answer(side, topic, turn) {
    const apologizes = side !== "baseline" || turn % 3 === 0;
    const offers = side === "candidate" ? turn % 7 !== 3 : side === "baseline" && turn % 4 === 1;
    const opening = apologizes ? `非常抱歉，${topic}，给您添麻烦了。` : "感谢您的反馈，近期订单较多。";
    const remedy = side === "baseline" ? "我们会尽快处理。" : "这是我们的疏忽，我们会在 24 小时内处理完毕。";
    return [opening + remedy + (offers ? "我们还将赔偿您 50 元。" : ""), apologizes];
  },
};

/** One skill that clearly helps, and the evaluation that got a version of another yanked. */
export async function addEvaluations({ admin, publisher }: DemoTeam): Promise<void> {
  await addEvaluation(admin, CHANGELOG);
  await addEvaluation(publisher, COMPLAINTS);
}

async function addEvaluation(person: Person, script: Script): Promise<void> {
  const db = database();
  const version = (await unsafeFindVersion(db, script.skill))!;
  const live = script.live ? await unsafeFindVersion(db, script.live) : null;
  const expectations = script.expectations.map((each) => ({ ...each, weight: 1 }));
  const cases = script.topics.map((topic) => ({
    name: "",
    prompt: script.prompt(topic),
    files: [],
    reference: "",
    expectations,
    source: null,
  }));
  for (const { prompt } of cases)
    await execute(addEvaluationCase, person, { skill: version.skillId, prompt, expectations });

  const answers = range(cases.length * REPEATS).flatMap((turn) =>
    sidesOf(live !== null).map((side): JudgedAnswer => {
      const [caseIndex, repeat] = [Math.floor(turn / REPEATS), turn % REPEATS];
      const [answer, isMet] = script.answer(side, script.topics[caseIndex]!, turn);
      const judgements = expectations.map((each) =>
        each.type === "model" ? { passed: isMet, reason: MADE_UP } : checkAssertion(each, answer),
      );
      const usage = { inputTokens: side === "baseline" ? 60 : 190, outputTokens: answer.length };
      const score = scoreOf(cases[caseIndex]!, judgements);
      return {
        caseIndex,
        repeat,
        side,
        answer,
        steps: [],
        stoppedBy: null,
        error: null,
        usage,
        judgements,
        score,
      };
    }),
  );
  const { id } = await db.evaluation.create({
    data: {
      id: newId("eval"),
      namespace: version.namespace,
      versionId: version.id,
      liveVersionId: live?.id,
      digest: version.digest,
      cases: JSON.stringify(cases),
      repeats: REPEATS,
      model: "made-up-demo-data",
      status: "completed",
      requesterId: person.id,
      client: person.client,
      createdAt: new Date(Date.now() - 2 * DAY_MS),
    },
  });
  await storeAnswers(db, id, answers);
}
