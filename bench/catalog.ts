// Searching and reading the catalog at 1,000 and 10,000 skills, beside a route that makes one query and nothing else.
// `npm run bench:catalog -- FOLDER` takes the skills' text from the real ones there.

import http from "node:http";
import { text } from "node:stream/consumers";

import { withTempFolder } from "@/lib/platform/temp-folder";
import { type Instance, newInstance } from "@/lib/testing/command-line";

import { type ByPart, countingCpu, describeParts, megabytesByPart } from "./parts";
import { queryOf, type Sample, samplesFromManual, samplesIn, writeSkills } from "./real-sized";
import { median } from "./server";

const SIZES = [1000, 10_000];
const [ROUNDS, WARM_ROUNDS, CALLS, CALLERS] = [9, 5, 400, 8];

const agent = new http.Agent({ keepAlive: true });

export async function fill(instance: Instance, samples: Sample[], size: number) {
  await instance.addUser("bench@example.com", "publisher");
  const token = await instance.tokenFor("bench@example.com");
  const first = await instance.start(["serve"]);
  await withTempFolder(async ({ folder }) => {
    await writeSkills(folder, samples, size);
    const { code, stderr } = await instance.run(["publish", folder], { SKILLYARD_TOKEN: token });
    if (code !== 0) throw new Error(stderr);
  });
  await first.interrupt();
  const began = performance.now();
  const { pid } = await instance.start(["serve"]);
  const secondsSince = () => ((performance.now() - began) / 1000).toFixed(1);
  const ready = secondsSince();

  // Not by `fetch`, whose own work would weigh on the same two cores.
  const get = async (path: string) => {
    const options = { agent, headers: { authorization: `Bearer ${token}` } };
    const response = await new Promise<http.IncomingMessage>((resolve, reject) =>
      http.get(instance.url + path, options, resolve).on("error", reject),
    );
    const body = await text(response);
    if (response.statusCode! > 202) throw new Error(`${path} gave ${body}`);
    return response.statusCode;
  };
  await get("/api/v1/skills?q=first");
  console.log(
    `${size} skills: a restart is ready in ${ready} s, and has answered its first search after ${secondsSince()} s`,
  );
  return { size, get, token, pid, home: instance.home };
}

/** The milliseconds that each call took, and that all did. */
async function time(callers: number, call: () => Promise<unknown>) {
  const [each, began] = [new Array<number>(), performance.now()];
  let left = CALLS;
  const work = async () => {
    while (left-- > 0) {
      const start = performance.now();
      await call();
      each.push(performance.now() - start);
    }
  };
  await Promise.all(Array.from({ length: callers }, work));
  return { each, all: performance.now() - began };
}

export async function measureCatalog(folder?: string): Promise<void> {
  const samples = await (folder ? samplesIn(folder) : samplesFromManual());
  let n = 0;
  const routes: Record<string, (size: number) => string> = {
    "GET /api/health": () => "/api/health",
    "GET /skills?q=": () => `/api/v1/skills?q=${encodeURIComponent(queryOf(samples, n++))}`,
    "GET /skills/{ns}/{slug}": (size) => `/api/v1/skills/default/skill-${(n++ * 7919) % size}`,
  };
  const instances = await Promise.all(SIZES.map(() => newInstance({ SKILLYARD_RATE_LIMIT: "10000000" })));
  try {
    const servers = [];
    for (const [at, size] of SIZES.entries()) servers.push(await fill(instances[at]!, samples, size));
    const cases = servers.flatMap(({ size, get, ...server }) =>
      Object.entries(routes).map(([route, pathOf]) => ({
        size,
        route,
        server,
        cpu: {} as ByPart,
        call: () => get(pathOf(size)),
        rates: new Array<number>(),
        latencies: new Array<number>(),
      })),
    );
    // They take turns, so that all meet the same machine.
    for (let round = -WARM_ROUNDS; round < ROUNDS; round++) {
      for (const { server, cpu, call, rates, latencies } of cases) {
        const together = await countingCpu(server, round < 0 ? {} : cpu, () => time(CALLERS, call));
        const alone = await time(1, call);
        if (round < 0) continue;
        rates.push((CALLS * 1000) / together.all);
        latencies.push(median(alone.each));
      }
    }
    for (const { size, route, cpu, rates, latencies } of cases) {
      const bare = cases.find((other) => other.size === size)!;
      const small = cases.find((other) => other.route === route)!;
      const times = (ours: number[], theirs: number[]) => (median(ours) / median(theirs)).toFixed(2);
      console.log(
        `${size} skills, ${route}: ${median(rates).toFixed(0)} a second, ${times(rates, bare.rates)} of the bare route's;` +
          ` ${median(latencies).toFixed(1)} ms, ${times(latencies, small.latencies)} times that at ${SIZES[0]};` +
          ` CPU milliseconds a call: ${describeParts(cpu, 2, ROUNDS * CALLS)}`,
      );
    }
    for (const server of servers)
      console.log(`${server.size} skills, megabytes: ${describeParts(megabytesByPart(server), 0)}`);
  } finally {
    agent.destroy();
    await Promise.all(instances.map((instance) => instance.remove()));
  }
}

if (process.argv[1] === import.meta.filename) await measureCatalog(process.argv[2]);
