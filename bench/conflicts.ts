// `npm run bench:conflicts -- FOLDER`: the conflict report's average precision beside plain TF-IDF, on each set in the
// folder (see routing-sets.ts), by words and with the local model. Then what keeping the report costs a server.

import path from "node:path";

import { countBy, escapeRegExp, sumBy } from "es-toolkit";

import { Comparison } from "@/lib/engine/matching/likeness";
import { findOverlaps, keyOf } from "@/lib/engine/matching/overlap";
import { SkillIndex, type SkillText } from "@/lib/engine/matching/skill-index";

import { measureUpdates } from "./conflict-updates";
import { openModel, readLines, readSkills, setsWith } from "./routing-sets";

type Model = Awaited<ReturnType<typeof openModel>>;
/** By the two skills' names, in order. */
type Scores = Map<string, number>;

/** With fewer, average precision is mostly chance. */
const MIN_PAIRS = 30;

const pairOf = (a: string, b: string) => [a, b].toSorted().join(" ");

/**
 * A stand-in for labels: two skills are a pair if either names the other. The names are then taken out of the texts, so
 * that no method can read the answer.
 */
function labelByMentions(skills: SkillText[]): { skills: SkillText[]; listed: Set<string> } {
  // A name of one word, such as "plan", can't be told from that word.
  const names = skills.map(({ name }) => name).filter((name) => name.includes("-"));
  const mention = new RegExp(`(?<![\\w-])(?:${names.map(escapeRegExp).join("|") || "(?!)"})(?![\\w-])`, "g");
  const pairs = skills.flatMap(({ name, description, instructions }) =>
    (`${description} ${instructions}`.match(mention) ?? []).flatMap((other) =>
      other === name ? [] : pairOf(name, other),
    ),
  );
  const mask = (text: string, own: string) => text.replace(mention, (name) => (name === own ? name : "x-x"));
  return {
    listed: new Set(pairs),
    skills: skills.map((each) => ({
      ...each,
      description: mask(each.description, each.name),
      instructions: mask(each.instructions, each.name),
    })),
  };
}

/** Words and pairs of Chinese characters, in all of a skill's text. `damp` turns a count into a weight. */
function scoreByTfIdf(skills: SkillText[], damp: (count: number) => number): Scores {
  const counts = skills.map(({ name, description, examples, instructions }) => {
    const text = [name, description, ...examples, instructions].join("\n").toLowerCase();
    const terms = text.matchAll(/([a-z\d]{2,})|(?=(\p{Script=Han}{2}))/gu);
    return Object.entries(countBy([...terms], ([, word, pair]) => ` ${word ?? pair}`));
  });
  const holders = countBy(counts.flat(), ([term]) => term);
  const vectors = counts.map((terms) => {
    const weights = terms.map(
      ([term, count]) => [term, damp(count) * Math.log(skills.length / holders[term]!)] as const,
    );
    const norm = Math.hypot(...weights.map(([, weight]) => weight)) || 1;
    return new Map(weights.map(([term, weight]) => [term, weight / norm]));
  });
  const scores: Scores = new Map();
  for (const [a, ours] of vectors.entries()) {
    const terms = [...ours];
    for (const [b, theirs] of vectors.slice(0, a).entries())
      scores.set(
        pairOf(skills[a]!.name, skills[b]!.name),
        sumBy(terms, ([term, weight]) => weight * (theirs.get(term) ?? 0)),
      );
  }
  return scores;
}

/** The report's own scores, with all its rules, for the pairs that it keeps. */
async function scoreByReport(texts: SkillText[], model?: Model): Promise<Scores> {
  const index = new SkillIndex();
  const skills = texts.map((text) => ({
    ...text,
    id: text.name,
    slug: text.name,
    namespace: "",
    risk: "low",
    slot: index.add(text),
  }));
  const vectors: Float32Array[] = [];
  if (model) for (const text of texts) vectors.push(await model.embedSkill(text));
  const comparison = new Comparison({
    index,
    skills,
    withInstructions: async (some) => some,
    meaning: model && { space: model.space, vectorOf: (slot) => vectors[slot] },
  });
  const found = await findOverlaps(comparison, skills);
  return new Map(found.flatMap(({ overlaps }) => overlaps.map((each) => [keyOf(each), each.score])));
}

function averagePrecision(scores: Scores, listed: Set<string>): string {
  let [found, sum] = [0, 0];
  for (const [rank, [pair]] of [...scores].toSorted((a, b) => b[1] - a[1]).entries())
    if (listed.has(pair)) sum += ++found / (rank + 1);
  return (sum / listed.size).toFixed(3);
}

export async function measureConflicts(folder: string): Promise<void> {
  const [model, rows] = [await openModel(), new Array<object>()];
  for (const set of setsWith(folder, "skills")) {
    const labelled = new Set(
      readLines<{ a: string; b: string }>(set, "pairs").map(({ a, b }) => pairOf(a, b)),
    );
    const { skills, listed } =
      labelled.size > 0 ? { skills: readSkills(set), listed: labelled } : labelByMentions(readSkills(set));
    if (listed.size < MIN_PAIRS) continue;
    const [byWords, byModel] = [await scoreByReport(skills), await scoreByReport(skills, model)];
    rows.push({
      set: path.basename(set),
      labels: labelled.size > 0 ? "given" : "mentions",
      "skills / pairs": `${skills.length} / ${listed.size}`,
      "TF-IDF": averagePrecision(
        scoreByTfIdf(skills, (count) => count),
        listed,
      ),
      "with log TF": averagePrecision(
        scoreByTfIdf(skills, (count) => 1 + Math.log(count)),
        listed,
      ),
      words: averagePrecision(byWords, listed),
      model: averagePrecision(byModel, listed),
      "listed by default": [byWords, byModel]
        .map((scores) => [...scores.values()].filter((score) => score >= 0.5).length)
        .join(" / "),
    });
  }
  console.table(rows);
  await measureUpdates(setsWith(folder, "skills").flatMap((set) => readSkills(set)));
}

if (process.argv[1] === import.meta.filename) {
  if (!process.argv[2]) throw new Error("Name a folder of sets: npm run bench:conflicts -- FOLDER");
  await measureConflicts(process.argv[2]);
}
