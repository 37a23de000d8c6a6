// Routing by words alone, by the bare model, and by both, beside MiniSearch. A set may also have translated.jsonl:
// some of its requests in another language, each with its `original`.

import path from "node:path";
import { crc32 } from "node:zlib";

import MiniSearch from "minisearch";

import { dot, passagesOf, toPassage } from "@/lib/engine/matching/meaning";
import { COMPARED_SKILLS, matchOutcomeOf } from "@/lib/engine/matching/outcome";
import { splitRequest } from "@/lib/engine/matching/parts";
import { scoreRequest, type Similarity } from "@/lib/engine/matching/ranking";
import { SkillIndex, type SkillText, topSlots } from "@/lib/engine/matching/skill-index";

import { openModel, readLines, readSkills, setsWith } from "./routing-sets";

type Ranking = { skill: number; strength: number }[];
type Request = { query: string; skills: string[]; original?: string };

const folder = process.argv[2];
if (!folder) throw new Error("Name a folder of routing sets: npm run bench -- FOLDER");
const model = await openModel();

/** The weights in lib/engine/matching/outcome.ts were fitted on the other requests. */
const isHeldOut = ({ query }: Request) => crc32(query) % 2 === 1;

function indexOf(skills: Iterable<SkillText>): (request: string, similarity?: Similarity) => Ranking {
  const index = new SkillIndex();
  const scope = index.scopeOf(Array.from(skills, (skill) => index.add(skill)));
  return (request, similarity) => {
    const strengths = scoreRequest({ index, scope }, request, similarity);
    return topSlots(strengths, scope.includes, COMPARED_SKILLS).map((skill) => ({
      skill,
      strength: strengths[skill]!,
    }));
  };
}

/** At its defaults, on all but the instructions, with which it does worse. */
function miniSearchOf(skills: SkillText[]): (request: string) => Ranking {
  const search = new MiniSearch({ fields: ["name", "description", "examples"] });
  search.addAll(skills.map((skill, id) => ({ ...skill, id, examples: skill.examples.join("\n") })));
  return (request) =>
    search
      .search(request)
      .slice(0, 10)
      .map(({ id, score }) => ({ skill: id as number, strength: score }));
}

const percent = <Item>(items: Item[], counts: (item: Item) => boolean) =>
  ((100 * items.filter(counts).length) / items.length).toFixed(1);

async function rankersFor(skills: SkillText[]) {
  const byWords = indexOf(skills);
  const [vectors, bareVectors]: [Float32Array[], Float32Array[]] = [[], []];
  for (const skill of skills) {
    vectors.push(await model.embedSkill(skill));
    // The model as it is commonly used: one text for each skill, and the nearest wins.
    bareVectors.push(
      ...(await model.embed([toPassage([passagesOf(skill)[0], ...skill.examples].join("\n"))])),
    );
  }
  return {
    MiniSearch: miniSearchOf(skills),
    words: (request: string) => byWords(request),
    async bare(request: string): Promise<Ranking> {
      const [vector] = await model.embed([toPassage(request)]);
      const ranking = bareVectors.map((theirs, skill) => ({ skill, strength: dot(vector!, theirs) }));
      return ranking.toSorted((a, b) => b.strength - a.strength);
    },
    async both(request: string): Promise<Ranking> {
      const compare = model.space.similarityTo(await model.embedRequest(request));
      return byWords(request, (slot) => compare(vectors[slot]!));
    },
  };
}

const [recalls, matches, languages]: [object[], object[], object[]] = [[], [], []];
for (const set of setsWith(folder, "dev")) {
  const skills = readSkills(set);
  const rankers = await rankersFor(skills);
  const tryAll = async (ranker: keyof typeof rankers, requests: Request[]) => {
    const tried = [];
    for (const { query, skills: right } of requests) {
      const ranking = await rankers[ranker](query);
      const place = ranking.findIndex(({ skill }) => right.includes(skills[skill]!.name)) + 1 || Infinity;
      tried.push({
        query,
        fits: right.length > 0,
        place,
        strengths: ranking.map(({ strength }) => strength),
      });
    }
    return tried;
  };
  const recall = async (ranker: keyof typeof rankers, requests: Request[]) => {
    const tried = (await tryAll(ranker, requests)).filter(({ fits }) => fits);
    return [1, 5].map((within) => percent(tried, ({ place }) => place <= within)).join(" / ");
  };
  const matchRates = async (ranker: keyof typeof rankers, requests: Request[]) => {
    const tried = await tryAll(ranker, requests);
    const isMatch = ({ query, strengths }: (typeof tried)[number]) => {
      const parts = splitRequest(query, rankers.words);
      return parts.length > 0
        ? parts.every(({ rivals }) => rivals.length === 0)
        : matchOutcomeOf(strengths) === "match";
    };
    const matched = percent(
      tried.filter(({ fits }) => fits),
      isMatch,
    );
    return `${matched}, ${percent(tried.filter(isMatch), ({ place }) => place !== 1)} wrong`;
  };

  const all = readLines<Request>(set, "dev");
  for (const [part, requests] of Object.entries({ all, "held out": all.filter(isHeldOut) })) {
    const row = { set: path.basename(set), part, requests: requests.length };
    recalls.push({
      ...row,
      MiniSearch: await recall("MiniSearch", requests),
      words: await recall("words", requests),
      "bare model": await recall("bare", requests),
      both: await recall("both", requests),
    });
    matches.push({
      ...row,
      words: await matchRates("words", requests),
      both: await matchRates("both", requests),
    });
  }
  const translated = readLines<Request>(set, "translated");
  if (translated.length > 0)
    languages.push({
      set: path.basename(set),
      requests: translated.length,
      "original, both": await recall(
        "both",
        translated.map((each) => ({ ...each, query: each.original! })),
      ),
      words: await recall("words", translated),
      "bare model": await recall("bare", translated),
      both: await recall("both", translated),
    });
}
for (const [title, rows] of Object.entries({
  [`Recall@1 / @5, with ${model.name}`]: recalls,
  "% of the requests that have a skill which match, and % of all matches that are wrong": matches,
  "Recall@1 / @5 in another language": languages,
})) {
  console.log(title);
  console.table(rows);
}

/** Each joins halves of two real skills, so that words are as common as they really are, and few are alike. */
function* manySkills(samples: SkillText[], count: number, withInstructions: boolean): Iterable<SkillText> {
  const join = (a: string, b: string) => `${a.slice(0, a.length / 2)} ${b.slice(b.length / 2)}`;
  for (let number = 0; number < count; number++) {
    const [a, b] = [
      samples[number % samples.length]!,
      samples[(number * 7919 + Math.floor(number / samples.length)) % samples.length]!,
    ];
    yield {
      ...a,
      name: `${a.name}-${number}`,
      description: join(a.description, b.description),
      instructions: withInstructions ? join(a.instructions, b.instructions) : "",
    };
  }
}

function measureQueries(samples: SkillText[], requests: Request[]): void {
  const skills = [...manySkills(samples, 100_000, false)];
  const rankers = [indexOf(skills), miniSearchOf(skills)];
  const totals = [0, 0];
  for (const { query } of requests) {
    for (const [which, rank] of rankers.entries()) {
      const began = performance.now();
      rank(query);
      totals[which]! += (performance.now() - began) / requests.length;
    }
  }
  console.log(
    `100,000 descriptions: ${totals[0]!.toFixed(1)} ms a query, MiniSearch ${totals[1]!.toFixed(0)} ms, ratio 1/${(totals[1]! / totals[0]!).toFixed(0)}`,
  );
}

measureQueries(
  setsWith(folder, "skills").flatMap((set) => readSkills(set, false)),
  setsWith(folder, "dev").flatMap((set) => readLines<Request>(set, "dev").slice(0, 15)),
);
