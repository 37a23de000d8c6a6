// `npm run bench:soak [-- MINUTES [PAUSE]]`: every case of the comparison, over and over, with the memory of each sixth of
// the time. After each call it rests PAUSE times as long as the call took.

import { setTimeout as sleep } from "node:timers/promises";

import { mapValues } from "es-toolkit";

import { withBuild } from "./compare/builds";
import { listCases } from "./compare/cases";
import { addRuns, publishSkills } from "./compare/fill";
import { timed } from "./compare/timing";
import { type ByPart, describeParts, megabytesByPart } from "./parts";
import { samplesFromManual } from "./real-sized";
import { median } from "./server";

const [minutes = 60, pause = 0] = process.argv.slice(2).map(Number);
const [SKILLS, PERIODS] = [1000, 6];
const samples = await samplesFromManual();

await withBuild(async (server) => {
  await publishSkills([server], samples, SKILLS);
  const cases = await listCases(server, {
    samples,
    skills: SKILLS,
    runId: await addRuns(server, 1000, SKILLS),
  });
  const began = Date.now();
  for (let period = 1, round = 0, calls = 0; period <= PERIODS; period++) {
    const readings: ByPart[] = [];
    while (Date.now() - began < (period * minutes * 60_000) / PERIODS) {
      // The quicker a case, the more rounds it has, and the more often it is called here.
      for (const { call, rounds } of cases)
        for (let left = rounds / 15; left > 0; left--, calls++)
          await sleep(pause * (await timed(() => call(round++))));
      readings.push(megabytesByPart(server));
    }
    const middle = mapValues(readings[0] ?? {}, (_, part) => median(readings.map((each) => each[part]!)));
    console.log(
      `After ${(period * minutes) / PERIODS} minutes and ${calls} calls, median MB: ${describeParts(middle, 0)}`,
    );
  }
});
