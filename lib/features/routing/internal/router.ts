// Routes a request: by words, then by embeddings, then by the chat model's choice. Both models are optional.

import { LRUCache } from "lru-cache";

import { COMPARED_SKILLS, type MatchOutcome, matchOutcomeOf, scorerFor } from "@/lib/engine/matching/outcome";
import { findUnmatchedSteps, splitRequest, stepsOf } from "@/lib/engine/matching/parts";
import { scoreRequest } from "@/lib/engine/matching/ranking";
import { topSlots } from "@/lib/engine/matching/skill-index";
import { ModelError } from "@/lib/engine/model/model";
import { withModelUsage } from "@/lib/features/insights/costs/shared/model-usage";
import type { CatalogEntry } from "@/lib/features/registry/shared/catalog";
import { digestOf } from "@/lib/platform/digest";
import { type Message, msg, sentences } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { type Ranker, tryModel } from "../shared/ranker";
import { chooseAmong, type SkillChoice } from "./model-choice";
import { Shortlist } from "./shortlist";

const SHORTLIST_SIZE = 10;
/** A skill with this probability is worth asking the user about. */
const PLAUSIBLE_SCORE = 0.1;
/** Unrelated skills rarely reach this similarity by chance. */
const MIN_SIMILARITY = 0.35;

export interface RankedSkill {
  entry: CatalogEntry;
  strength: number;
  /** The probability that the skill is the right one. */
  score: number;
  isCloseInMeaning: boolean;
}

export interface RouteDecision {
  outcome: MatchOutcome;
  /** The chosen skills come first. */
  ranked: RankedSkill[];
  /** The skill of a match or, for a request with several parts, one for each. */
  choices: (SkillChoice & { request: string | null })[];
  /** The skills that an ambiguous request, or its first ambiguous part, could mean. */
  tooClose: CatalogEntry[];
  /** Steps of the request that were given no skill. */
  uncovered: string[];
  decidedBy: "words" | "embeddings" | "model";
  /** Says which model could not be used. */
  notes: Message[];
}

const goldenAnswers = new LRUCache<string, SkillChoice[]>({ max: 20_000 });

interface Options {
  limit?: number;
  /**
   * The skill whose golden case this is. That tests wording alone: missing requirements are ignored, the model's answer
   * is cached, and a model's failure is thrown.
   */
  goldenCaseOf?: CatalogEntry;
}

export async function decideRoute(
  ranker: Ranker,
  request: string,
  { limit = SHORTLIST_SIZE, goldenCaseOf }: Options = {},
): Promise<RouteDecision> {
  const isGoldenCase = goldenCaseOf !== undefined;
  const [{ view }, { model }] = [ranker, readSettings()];
  const notes: Message[] = [];
  const noteFailure = (cause: Message) => {
    if (isGoldenCase) throw new ModelError(cause);
    notes.push(sentences(cause, msg("routed_without_model", "The request was routed without that model.")));
  };

  const { strengths, similarity } = await ranker.rank(request);
  // Only explicit steps are worth a call of the model each. Most requests have an "and" or a comma.
  const steps = new Map<string, Float64Array>();
  for (const step of similarity ? stepsOf(request) : []) steps.set(step, (await ranker.rank(step)).strengths);
  if (ranker.failure) noteFailure(ranker.failure);
  const pending = ranker.vectors?.missingIn(view).length ?? 0;
  if (pending > 0 && !ranker.failure)
    notes.push(
      msg(
        "embeddings_pending",
        "{count, plural, one {# skill has no embedding yet and was} other {# skills have no embedding yet and were}} ranked by keywords only.",
        { count: pending },
      ),
    );

  const shortlist = new Shortlist(view, isGoldenCase);
  const topSkills = await shortlist.best(strengths, Math.max(limit, COMPARED_SKILLS));
  const topStrengths = topSkills.map(({ slot }) => strengths[slot]!);
  const scoreOf = scorerFor(topStrengths);
  const toRanked = (entry: CatalogEntry): RankedSkill => ({
    entry,
    strength: strengths[entry.slot]!,
    score: scoreOf(strengths[entry.slot]!),
    isCloseInMeaning: (similarity?.(entry.slot) ?? 0) >= MIN_SIMILARITY,
  });
  const rankPart = (part: string) => {
    const partStrengths = steps.get(part) ?? scoreRequest(view, part);
    return topSlots(partStrengths, shortlist.includes, SHORTLIST_SIZE).map((slot) => ({
      skill: view.entries.get(slot)!,
      strength: partStrengths[slot]!,
    }));
  };
  const found = splitRequest(request, rankPart);
  const parts = (await shortlist.areAvailable(found.flatMap(({ skill, rivals }) => [skill, ...rivals])))
    ? found
    : [];
  // The skill for one part may rank low for the whole request.
  const ranked = [...new Set([...topSkills, ...parts.map(({ skill }) => skill)])].map(toRanked);

  const offered = [...new Set([...parts.map(({ skill }) => skill), ...topSkills])].slice(0, SHORTLIST_SIZE);
  // The namespace that is likeliest to serve a request pays for routing it.
  const ask = (signal: AbortSignal) =>
    withModelUsage(
      goldenCaseOf
        ? {
            purpose: "golden_case",
            namespace: goldenCaseOf.namespace,
            skillId: goldenCaseOf.id,
            versionId: goldenCaseOf.versionId,
          }
        : { purpose: "routing", namespace: offered[0]!.namespace },
      () => chooseAmong(request, offered, signal),
    );
  const choose = async (signal: AbortSignal) => {
    if (!isGoldenCase) return ask(signal);
    const key = digestOf([model, request, offered.map(({ versionId }) => versionId)]);
    if (!goldenAnswers.has(key)) goldenAnswers.set(key, await ask(signal));
    return goldenAnswers.get(key)!;
  };
  const chosen = model && offered.length > 0 && (await tryModel("chat", choose, noteFailure));
  if (chosen) {
    const place = ({ entry }: RankedSkill) =>
      chosen.findIndex(({ skill }) => skill === entry.id) + 1 || Infinity;
    const unchosen = parts.filter(({ skill }) => !chosen.some((each) => each.skill === skill.id));
    return {
      outcome: chosen.length > 0 ? "match" : "none",
      ranked: ranked.toSorted((a, b) => place(a) - place(b) || 0),
      choices: chosen.map((choice) => ({ ...choice, request: null })),
      tooClose: [],
      uncovered: parts.length > chosen.length ? unchosen.map((part) => part.request) : [],
      decidedBy: "model",
      notes,
    };
  }

  const unclear = parts.find(({ rivals }) => rivals.length > 0);
  const partsOutcome = unclear ? "ambiguous" : "match";
  const outcome = parts.length > 0 ? partsOutcome : matchOutcomeOf(topStrengths);
  const tooClose = unclear
    ? [unclear.skill, ...unclear.rivals]
    : ranked
        .filter(({ score }, at) => at === 0 || score >= Math.min(PLAUSIBLE_SCORE, ranked[0]!.score / 2))
        .map(({ entry }) => entry);
  const matched =
    outcome !== "match" ? [] : parts.length > 0 ? parts : [{ skill: topSkills[0]!, request: null }];
  const choices = matched.map(({ skill, request: part }) => ({
    skill: skill.id,
    request: part,
    arguments: null,
    argumentProblem: null,
  }));
  return {
    outcome,
    ranked,
    choices,
    tooClose,
    uncovered: findUnmatchedSteps(request, rankPart),
    decidedBy: similarity && pending < view.entries.size ? "embeddings" : "words",
    notes,
  };
}
