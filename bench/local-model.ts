// `npm run bench:model [-- SKILLS]`: a route's time and the server's memory, with the local model and without it.

import http from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

import { sum } from "es-toolkit";

import type { RoutingStatus } from "@/lib/features/routing/local-model/get-routing-status";
import type { RouteView } from "@/lib/features/routing/route-request";
import { withTempFolder } from "@/lib/platform/temp-folder";

import { describeParts, megabytesByPart } from "./parts";
import { samplesFromManual, writeSkills } from "./real-sized";
import { median, type Server, withServer } from "./server";

const SKILLS = Number(process.argv[2] ?? 10_000);
const [ROUNDS, WARM_ROUNDS, CALLS, REQUEST_WORDS] = [7, 3, 100, 14];

const agent = new http.Agent({ keepAlive: true });
const samples = await samplesFromManual();

async function call<Answer>({ instance, token }: Server, path: string, body?: object): Promise<Answer> {
  const options = { agent, method: body ? "POST" : "GET", headers: { authorization: `Bearer ${token}` } };
  const response = await new Promise<http.IncomingMessage>((resolve, reject) =>
    http
      .request(`${instance.url}/api/v1${path}`, options, resolve)
      .on("error", reject)
      .end(JSON.stringify(body)),
  );
  const answer = await json(response);
  if (response.statusCode! >= 300) throw new Error(`${path} gave ${JSON.stringify(answer)}`);
  return answer as Answer;
}

/** Each is new, so that no vector is remembered. */
function requestOf(number: number): string {
  const words = samples[number % samples.length]!.description.split(" ");
  return words
    .slice(Math.floor(number / samples.length) * 3)
    .slice(0, REQUEST_WORDS)
    .join(" ");
}

async function measure(servers: { words: Server; embeddings: Server }): Promise<void> {
  await withTempFolder(async ({ folder }) => {
    await writeSkills(folder, samples, SKILLS);
    for (const { instance, token } of Object.values(servers)) {
      const { code, stderr } = await instance.run(["publish", folder], { SKILLYARD_TOKEN: token });
      if (code !== 0) throw new Error(stderr);
    }
  });
  const began = performance.now();
  for (let stage = ""; stage !== "ready"; await setTimeout(2000)) {
    ({ stage } = await call<RoutingStatus>(servers.embeddings, "/routing/status"));
    if (stage === "failed") throw new Error("The model could not be installed.");
  }
  console.log(
    `${SKILLS} skills were indexed ${((performance.now() - began) / 1000).toFixed(0)} s after publishing`,
  );

  const times = { words: new Array<number>(), embeddings: new Array<number>() };
  for (let round = 0; round < WARM_ROUNDS + ROUNDS; round++) {
    for (const by of ["words", "embeddings"] as const) {
      for (let at = 0; at < CALLS; at++) {
        const start = performance.now();
        const { decidedBy } = await call<RouteView>(servers[by], "/route", {
          request: requestOf(round * CALLS + at),
        });
        if (decidedBy !== by) throw new Error(`A route was decided by ${decidedBy}.`);
        if (round >= WARM_ROUNDS) times[by].push(performance.now() - start);
      }
    }
  }
  const [byWords, byModel] = [median(times.words), median(times.embeddings)];
  console.log(
    `POST /route: ${byWords.toFixed(1)} ms by words, ${byModel.toFixed(1)} ms with the model, ratio ${(byModel / byWords).toFixed(2)}`,
  );
  const [without, withModel] = [megabytesByPart(servers.words), megabytesByPart(servers.embeddings)];
  console.log(
    `Megabytes by words: ${describeParts(without, 0)}\nWith the model: ${describeParts(withModel, 0)}`,
  );
  console.log(
    `The model adds ${(sum(Object.values(withModel)) - sum(Object.values(without))).toFixed(0)} MB`,
  );
}

await withServer((words) =>
  withServer((embeddings) => measure({ words, embeddings }), { SKILLYARD_EMBEDDING_MODEL: "local" }),
);
agent.destroy();
