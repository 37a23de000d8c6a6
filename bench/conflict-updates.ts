// How much one publish into 10,000 skills slows other requests, while the worker updates the conflict report.

import { setTimeout as sleep } from "node:timers/promises";

import { mean } from "es-toolkit";

import { zip } from "@/lib/testing/archives";

import { type Build, withBuild } from "./compare/builds";
import { publishSkills } from "./compare/fill";
import { queryOf, type Sample } from "./real-sized";
import { median } from "./server";

const [SIZE, ROUNDS, WINDOW_MS] = [10_000, 7, 4000];

/** Each joins halves of two real skills, so that words are as common as they really are, and none is a copy. */
function mix(real: Sample[]): Sample[] {
  const join = (a: string, b: string) =>
    `${a.slice(0, a.length / 2)} ${b.slice(b.length / 2)}`.toWellFormed();
  return Array.from({ length: SIZE + ROUNDS + 1 }, (_, at) => {
    const [a, b] = [real[at % real.length]!, real[(at * 7919 + Math.floor(at / real.length)) % real.length]!];
    return {
      description: join(a.description, b.description),
      instructions: join(a.instructions, b.instructions),
    };
  });
}

export async function measureUpdates(skills: Sample[]): Promise<void> {
  const samples = mix(skills.filter(({ instructions }) => instructions.length > 2000));
  await withBuild(async (server) => {
    await publishSkills([server], samples, SIZE);
    await measurePublishes(server, samples);
  });
}

export async function measurePublishes(server: Build, samples: Sample[]): Promise<void> {
  const isCovered = async () =>
    !(await server.rest<{ computing: boolean }>("GET /conflicts?limit=1")).computing;
  while (!(await isCovered())) await sleep(1000);

  let asked = 0;
  const searchForAWhile = async () => {
    const [start, first] = [performance.now(), asked];
    while (performance.now() - start < WINDOW_MS)
      await server.rest(`GET /skills?q=${encodeURIComponent(queryOf(samples, asked++))}`);
    return (performance.now() - start) / (asked - first);
  };
  const publish = async (at: number) => {
    const { description, instructions } = samples[(SIZE + at) % samples.length]!;
    const text = `---\nname: new-${at}\ndescription: ${JSON.stringify(description)}\n---\n${instructions}`;
    await server.send("/api/v1/skills", {
      method: "POST",
      headers: { authorization: `Bearer ${server.token}`, "content-type": "application/zip" },
      body: await zip({ "SKILL.md": text }),
    });
  };
  const [ratios, covered] = [new Array<number>(), new Array<boolean>()];
  // The first round warms up. Each publish lies between two quiet spells, so that a drifting machine cancels out.
  for (let round = 0; round <= ROUNDS; round++) {
    const before = await searchForAWhile();
    const [during] = await Promise.all([searchForAWhile(), publish(round)]);
    const wasCovered = await isCovered();
    const after = await searchForAWhile();
    if (round === 0) continue;
    ratios.push(during / mean([before, after]));
    covered.push(wasCovered);
  }
  console.log(
    `In the ${WINDOW_MS / 1000} s from a publish, a search takes ${median(ratios).toFixed(2)} times as long` +
      ` (median of ${ratios.map((ratio) => ratio.toFixed(2)).join(", ")}).` +
      ` The report covered ${covered.filter(Boolean).length} of ${ROUNDS} publishes by then.`,
  );
}
