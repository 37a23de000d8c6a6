// One person starts a hundred runs that wait for a model, or that compute. Others then try to get work done.

import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { range, sum } from "es-toolkit";

import { type ByPart, countingCpu, megabytesByPart } from "../parts";
import { FUNCTION, INPUT } from "../server";
import { type Build, withBuilds } from "./builds";
import { printHeading, printRow, timeInTurn } from "./timing";

const BULK = 100;
const BULK_EMAIL = "bulk@example.com";
const [WARM_UP, ROUNDS] = [100, 30];
/** A run that takes longer than this counts as stuck, and is shown with this time. */
const PATIENCE_SECONDS = 3;

const python = (name: string, fields: object, code: string) => ({
  [`${name}/skill.json`]: JSON.stringify({ name, description: `It ${name}.`, ...fields }),
  [`${name}/executor.py`]: code,
});
const SLOW = { executor: { timeout_seconds: 300 } };
const SKILLS = {
  ...python("counts", {}, FUNCTION),
  ...python("sends", { permissions: { allow: ["inbox.send"] } }, FUNCTION),
  ...python(
    "waits",
    { ...SLOW, permissions: { allow: ["llm.chat"] } },
    'import skillyard\ndef main(request):\n    return skillyard.llm.chat("Take your time.")\n',
  ),
  ...python("computes", SLOW, "def main(request):\n    while True: pass\n"),
};

interface Run {
  id: string;
  status: string;
}

/** The median milliseconds until a run has this status. */
async function timeRuns(build: Build, skill: string, token: string, status: string, rounds = ROUNDS) {
  const request = { skill: `default/${skill}`, input: INPUT, waitSeconds: PATIENCE_SECONDS };
  let isStuck = false;
  async function start(): Promise<void> {
    const run = isStuck ? null : await build.rest<Run>("POST /runs", request, token);
    if (run?.status === "queued") isStuck = true;
    else if (run && run.status !== status) throw new Error(`A run gave ${JSON.stringify(run)}`);
  }
  const [ms] = await timeInTurn([start], rounds);
  return isStuck ? PATIENCE_SECONDS * 1000 : ms!;
}

/** Starts the bulk runs, and calls `measure` with how many are running once no more start. */
function withBulk<Result>(
  build: Build,
  { skill, token }: { skill: string; token: string },
  measure: (running: number) => Promise<Result>,
): Promise<Result> {
  return build.withPostgres(async (postgres) => {
    const runs: Run[] = [];
    for (const _ of range(BULK))
      runs.push(await build.rest("POST /runs", { skill: `default/${skill}` }, token));
    let [before, running] = [-1, 0];
    while (running !== before) {
      await sleep(1500);
      [before, running] = [
        running,
        (await postgres.query("SELECT FROM runs WHERE status = 'running'")).rowCount!,
      ];
    }
    const result = await measure(running);
    for (const { id } of runs.toReversed()) await build.rest(`POST /runs/${id}/cancel`, {}, token);
    await sleep(1000);
    return result;
  });
}

async function measure(build: Build): Promise<Record<string, [number, string]>> {
  await build.inConsole("PUT /namespaces/default", { selfReview: true });
  await build.publish(SKILLS);
  for (const name of ["sends", "waits"])
    await build.inConsole(`POST /skills/default/${name}/versions/1.0.0/review`, { decision: "approve" });
  await build.instance.addUser(BULK_EMAIL, "operator");
  const token = await build.instance.tokenFor(BULK_EMAIL);
  const short = (rounds?: number) => timeRuns(build, "counts", build.token, "succeeded", rounds);
  const preview = (rounds?: number) => timeRuns(build, "sends", token, "waiting_approval", rounds);
  const megabytes = () => sum(Object.values(megabytesByPart(build)));
  await short(WARM_UP);
  const idle = { short: await short(), preview: await preview(), megabytes: megabytes() };

  const waiting = await withBulk(build, { skill: "waits", token }, async (running) => {
    const cpu: ByPart = {};
    await countingCpu(build, cpu, () => sleep(3000));
    const cost = { cpu: sum(Object.values(cpu)) / 3, megabytes: megabytes() - idle.megabytes };
    return { running, ...cost, short: await short(), preview: await preview() };
  });
  const computing = await withBulk(build, { skill: "computes", token }, async (running) => ({
    running,
    short: await short(9),
  }));
  return {
    "Idle: a short run": [idle.short, "ms"],
    "Idle: a preview": [idle.preview, "ms"],
    [`${BULK} runs wait for a model: running at once`]: [waiting.running, ""],
    "  memory added": [waiting.megabytes, "MB"],
    "  processor time a second": [waiting.cpu, "ms"],
    "  another person's short run": [waiting.short, "ms"],
    "  the same person's preview": [waiting.preview, "ms"],
    [`${BULK} runs compute: running at once`]: [computing.running, ""],
    "  another person's short run, meanwhile": [computing.short, "ms"],
  };
}

export async function compareWaiting(): Promise<void> {
  // A model that never answers.
  const model = http.createServer((request) => request.resume());
  await once(model.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  // 0.1.0 reads only the second address, and without it would call OpenAI.
  const settings = { SKILLYARD_CHAT_MODEL: "slow", SKILLYARD_CHAT_BASE_URL: url, OPENAI_BASE_URL: url };
  await withBuilds(async (builds) => {
    const results: Awaited<ReturnType<typeof measure>>[] = [];
    for (const build of builds) results.push(await measure(build));
    printHeading(`Under load (${PATIENCE_SECONDS * 1000} ms: still queued)`);
    for (const [name, [, unit]] of Object.entries(results[0]!))
      printRow(
        name,
        unit,
        results.map((each) => each[name]![0]),
      );
  }, settings).finally(() => model.close().closeAllConnections());
}
