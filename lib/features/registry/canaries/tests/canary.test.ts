import { expect, test } from "vitest";

import { startRun } from "@/lib/features/runs/start-run";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { noticesTo, publish, work } from "@/lib/testing/skills";

import { releaseVersion } from "../../releases/release-version";
import { getCanary } from "../get-canary";
import { explainWorseCanary } from "../internal/canary-metrics";
import { flagCanaries } from "../jobs/flag-canaries";

withDatabase("file");

const sample = (succeeded: number, calls: number, ms = 100, spread = 10) => ({
  succeeded,
  calls,
  p25Ms: ms - spread,
  p50Ms: ms,
  p75Ms: ms + spread,
  feedback: { answers: 0, helpful: 0 },
});
const rated = (helpful: number, answers: number) => ({ ...sample(0, 0), feedback: { answers, helpful } });

test.each([
  ["too few runs", sample(0, 19), sample(100, 100), false],
  ["a gap that chance explains", sample(17, 20), sample(19, 20), false],
  ["a gap too small to matter", sample(970, 1000), sample(1000, 1000), false],
  ["half failing", sample(10, 20), sample(20, 20), true],
  ["doing better", sample(100, 100), sample(50, 100), false],
  ["too little feedback", rated(0, 19), rated(20, 20), false],
  ["feedback that chance explains", rated(14, 20), rated(18, 20), false],
  ["much worse feedback", rated(8, 20), rated(19, 20), true],
  ["much slower", sample(20, 20, 2000), sample(20, 20, 300), true],
  ["slower by a blink", sample(20, 20, 300), sample(20, 20, 100), false],
  [
    "slower at the median of runs that vary widely",
    sample(20, 20, 2000, 1500),
    sample(20, 20, 900, 800),
    false,
  ],
])("%s", (_, canary, live, isWorse) => {
  expect(explainWorseCanary(canary, live) !== null).toBe(isWorse);
});

test("a failing canary's metrics are shown beside the live version's, and its owner is notified once there are enough runs", async () => {
  const [owner, skill] = [await addPerson("publisher"), "default/echo"];
  const python = (version: string, body: string) => ({
    ...echoSkill({ version, executor: { entrypoint: "a.py:main" } }),
    "a.py": `def main(request): ${body}`,
  });
  await publish(owner, python("1.0.0", "return 1"));
  await publish(owner, python("2.0.0", "raise ValueError()"), { hold: true });
  const call = async (times: number, request: object = {}) => {
    for (let n = 0; n < times; n++) await work(await execute(startRun, owner, { skill, ...request }));
    await runJob(flagCanaries);
  };
  await call(20);
  await call(1, { skill: `${skill}@2.0.0` });
  await execute(releaseVersion, owner, {
    skill,
    version: "1.0.0",
    canary: { version: "2.0.0", percent: 100 },
  });
  await call(19);
  await call(1, { dryRun: true });
  expect(await noticesTo(owner)).toEqual([]);

  await call(1);
  await runJob(flagCanaries);
  expect(await noticesTo(owner)).toEqual([
    "Canary default/echo@2.0.0 is performing worse than the live version",
  ]);
  expect(await execute(getCanary, owner, { skill })).toMatchObject({
    live: { version: "1.0.0", calls: 20, successRate: 1, p50Ms: expect.any(Number) },
    canary: { version: "2.0.0", calls: 20, successRate: 0 },
    worse: "The canary succeeded in 0 of 20 runs, and the live version in 20 of 20.",
  });
});
