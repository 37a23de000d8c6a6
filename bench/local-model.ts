// `npm run bench:model [-- SKILLS]`: a route's time and the server's memory, with the local model and without it, and
// what one publish costs other callers. At 10,000 skills it takes about twelve minutes, mostly to index and compare them.

import { setTimeout } from "node:timers/promises";

import { sum } from "es-toolkit";

import type { RoutingStatus } from "@/lib/features/routing/local-model/get-routing-status";
import type { RouteView } from "@/lib/features/routing/route-request";

import { type Build, withBuild } from "./compare/builds";
import { publishSkills } from "./compare/fill";
import { timeInTurn } from "./compare/timing";
import { measurePublishes } from "./conflict-updates";
import { describeParts, megabytesByPart } from "./parts";
import { requestOf, samplesFromManual } from "./real-sized";

const SKILLS = Number(process.argv[2] ?? 10_000);
const ROUNDS = 1000;

const samples = await samplesFromManual();

const routeOn = (server: Build, expected: RouteView["decidedBy"]) => async (round: number) => {
  const { decidedBy } = await server.rest<RouteView>("POST /route", { request: requestOf(samples, round) });
  if (decidedBy !== expected) throw new Error(`A route was decided by ${decidedBy}.`);
};

async function measure(words: Build, model: Build): Promise<void> {
  await publishSkills([words, model], samples, SKILLS);
  for (let stage = ""; stage !== "ready"; await setTimeout(2000)) {
    ({ stage } = await model.rest<RoutingStatus>("GET /routing/status"));
    if (stage === "failed") throw new Error("The model could not be installed.");
  }
  await model.untilIdle();

  const [byWords = 0, byModel = 0] = await timeInTurn(
    [routeOn(words, "words"), routeOn(model, "embeddings")],
    ROUNDS,
  );
  console.log(
    `POST /route: ${byWords.toFixed(1)} ms by words, ${byModel.toFixed(1)} ms with the model, ratio ${(byModel / byWords).toFixed(2)}`,
  );
  const [without, withModel] = [megabytesByPart(words), megabytesByPart(model)];
  console.log(
    `Megabytes by words: ${describeParts(without, 0)}\nWith the model: ${describeParts(withModel, 0)}`,
  );
  console.log(
    `The model adds ${(sum(Object.values(withModel)) - sum(Object.values(without))).toFixed(0)} MB`,
  );
  await measurePublishes(model, samples);
}

await withBuild((words) =>
  withBuild((model) => measure(words, model), { SKILLYARD_EMBEDDING_MODEL: "local" }),
);
