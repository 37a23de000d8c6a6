// Labelled sets for routing and conflicts, and the real embedding model. A folder holds a set in each subfolder:
// skills.jsonl, with dev.jsonl and perhaps examples.jsonl for routing, or pairs.jsonl for conflicts.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { LocalModel } from "@/lib/engine/embedding/local-model";
import { passagesOf, toPassage, VectorSpace } from "@/lib/engine/matching/meaning";
import { REFERENCE_SKILLS } from "@/lib/engine/matching/reference-skills";
import type { SkillText } from "@/lib/engine/matching/skill-index";
import { digestOf } from "@/lib/platform/digest";
import { readSettings } from "@/lib/platform/settings/settings";

/** The model, and the vectors that it has given, are kept here between runs. */
const CACHE = process.env.SKILLYARD_BENCH_CACHE ?? path.join(os.tmpdir(), "skillyard-bench-models");

export function readLines<Row>(set: string, name: string): Row[] {
  const file = path.join(set, `${name}.jsonl`);
  const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim().split("\n") : [];
  return lines.map((line) => JSON.parse(line) as Row);
}

/** The paths of the folder's sets that have this file. */
export function setsWith(folder: string, name: string): string[] {
  const sets = fs.readdirSync(folder).map((set) => path.join(folder, set));
  return sets.filter((set) => fs.existsSync(path.join(set, `${name}.jsonl`)));
}

export function readSkills(set: string, withExamples = true): SkillText[] {
  const examples = withExamples ? readLines<{ name: string; examples: string[] }>(set, "examples") : [];
  return readLines<{ name: string; description: string; body?: string }>(set, "skills").map(
    ({ name, description, body = "" }) => ({
      name,
      slug: "",
      description,
      tags: [],
      examples: examples.find((each) => each.name === name)?.examples ?? [],
      instructions: body,
    }),
  );
}

/** The local model that SKILLYARD_EMBEDDING_MODEL names, or the default one. */
export async function openModel() {
  const [model, { signal }] = [new LocalModel(readSettings().localModel ?? "", CACHE), new AbortController()];
  await model.install(signal, () => {});
  fs.mkdirSync(path.join(CACHE, "vectors"), { recursive: true });
  const embed = async (texts: string[]) => {
    const vectors: Float32Array[] = [];
    for (const text of texts) {
      const file = path.join(CACHE, "vectors", digestOf([model.key, text]).slice(-32));
      if (!fs.existsSync(file)) fs.writeFileSync(file, (await model.embed([text], signal))[0]!);
      vectors.push(new Float32Array(new Uint8Array(fs.readFileSync(file)).buffer));
    }
    return vectors;
  };
  const space = new VectorSpace(await embed(REFERENCE_SKILLS));
  return {
    name: model.name,
    space,
    /** The model's own vectors. */
    embed,
    embedSkill: async (skill: SkillText) => space.combine(await embed(passagesOf(skill))),
    embedRequest: async (request: string) => space.combine(await embed([toPassage(request)])),
  };
}
