// `npm run bench:compare [-- PART…]` compares this build with release 0.1.0. See docs/figures.md.

import { parseArgs } from "node:util";

import { samplesFromManual, samplesIn } from "../real-sized";
import { compareFeatures } from "./features";
import { compareFiles } from "./files";
import { compareLogs } from "./log";
import { compareMemory, compareRestarts } from "./restart";
import { compareRuns } from "./runs";
import { compareStalls } from "./stalls";
import { compareWaiting } from "./waiting";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    /** A folder of real skills, whose text the generated ones take. */
    text: { type: "string" },
    /** A pattern for the cases' names. */
    only: { type: "string", default: "" },
    /** Replaces each part's number of skills. */
    skills: { type: "string" },
  },
});
const samples = await (values.text ? samplesIn(values.text) : samplesFromManual());
const only = new RegExp(values.only);
const skills = (usual: number) => Number(values.skills ?? usual);

const PARTS: Record<string, () => Promise<void>> = {
  small: () => compareFeatures(samples, { skills: skills(100), runs: 1000 }, only),
  large: () => compareFeatures(samples, { skills: skills(5000), runs: 100_000 }, only),
  runs: compareRuns,
  files: () => compareFiles(only),
  stalls: () => compareStalls(only),
  waiting: compareWaiting,
  log: compareLogs,
  restart: () => compareRestarts(samples, skills(10_000)),
  memory: () => compareMemory(samples, skills(1000)),
};

for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  if (!PARTS[name]) throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}.`);
  await PARTS[name]();
}
