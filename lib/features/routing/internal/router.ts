// Routes a request: by words, then by embeddings, then by the chat model's choice. Both models are optional.

import { LRUCache } from "lru-cache";

import { AMBIGUITY_RATIO, type MatchOutcome, matchOutcomeOf } from "@/lib/engine/matching/outcome";
import { findUnmatchedSteps, splitRequest } from "@/lib/engine/matching/parts";
import { parseQuery } from "@/lib/engine/matching/query";
import { topSlots } from "@/lib/engine/matching/skill-index";
import { ModelError, type ModelKind } from "@/lib/engine/model/model";
import type { CatalogEntry, CatalogView } from "@/lib/features/registry/shared/catalog";
import { digestOf } from "@/lib/platform/digest";
import { type Message, msg, sentences } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { similarityTo } from "./embeddings";
import { chooseAmong, type SkillChoice } from "./model-choice";
import { Shortlist } from "./shortlist";

const SHORTLIST_SIZE = 10;
/** The higher of the word score and the embedding score gets this weight, so that either alone can find a skill. */
const STRONGER_SHARE = 0.7;
/** Unrelated skills rarely reach this similarity by chance. */
const MIN_SIMILARITY = 0.25;

export interface RankedSkill {
  entry: CatalogEntry;
  strength: number;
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
  /** Tests wording alone: missing requirements are ignored, the model's answer is cached, and a model's failure is thrown. */
  isGoldenCase?: boolean;
}

export async function decideRoute(
  view: CatalogView,
  request: string,
  { limit = SHORTLIST_SIZE, isGoldenCase = false }: Options = {},
): Promise<RouteDecision> {
  const { model, embeddingModel, routingSeconds } = readSettings();
  const notes: Message[] = [];
  const tryModel = async <Answer>(kind: ModelKind, ask: (signal: AbortSignal) => Promise<Answer>) => {
    const timeout = AbortSignal.timeout(Math.ceil(routingSeconds * 1000));
    return ask(timeout).catch((error: unknown) => {
      if (!(error instanceof ModelError)) throw error;
      const cause = timeout.aborted
        ? msg(
            "routing_model_timed_out",
            "The {kind, select, chat {chat} other {embedding}} model timed out after {seconds} s.",
            { kind, seconds: routingSeconds },
          )
        : error.reason;
      if (isGoldenCase) throw new ModelError(cause);
      notes.push(sentences(cause, msg("routed_without_model", "The request was routed without that model.")));
      return null;
    });
  };

  const { index, scope, entries } = view;
  const scores = index.score(parseQuery(request), scope);
  const similarities =
    embeddingModel && (await tryModel("embedding", (signal) => similarityTo(request, view, signal)));
  for (const [slot, close] of similarities ?? [])
    scores[slot] =
      STRONGER_SHARE * Math.max(scores[slot]!, close) + (1 - STRONGER_SHARE) * Math.min(scores[slot]!, close);
  if (similarities && similarities.size < entries.size)
    notes.push(
      msg(
        "embeddings_pending",
        "{count, plural, one {# skill has no embedding yet and was} other {# skills have no embedding yet and were}} ranked by keywords only.",
        { count: entries.size - similarities.size },
      ),
    );

  const shortlist = new Shortlist(view, isGoldenCase);
  const topSkills = await shortlist.best(scores, Math.max(limit, SHORTLIST_SIZE));
  const ranked = topSkills.map((entry) => ({
    entry,
    strength: scores[entry.slot]!,
    isCloseInMeaning: (similarities?.get(entry.slot) ?? 0) >= MIN_SIMILARITY,
  }));
  const rankPart = (part: string) => {
    const partScores = index.score(parseQuery(part), scope);
    return topSlots(partScores, shortlist.includes, SHORTLIST_SIZE).map((slot) => ({
      skill: entries.get(slot)!,
      strength: partScores[slot]!,
    }));
  };
  const found = splitRequest(request, rankPart);
  const parts = (await shortlist.areAvailable(found.flatMap(({ skill, rivals }) => [skill, ...rivals])))
    ? found
    : [];
  // The skill for one part may rank low for the whole request.
  for (const { skill } of parts)
    if (!ranked.some(({ entry }) => entry === skill))
      ranked.push({ entry: skill, strength: Math.max(0, scores[skill.slot]!), isCloseInMeaning: false });

  const offered = [...new Set([...parts.map(({ skill }) => skill), ...topSkills])].slice(0, SHORTLIST_SIZE);
  const choose = async (signal: AbortSignal) => {
    if (!isGoldenCase) return chooseAmong(request, offered, signal);
    const key = digestOf([model, request, offered.map(({ versionId }) => versionId)]);
    if (!goldenAnswers.has(key)) goldenAnswers.set(key, await chooseAmong(request, offered, signal));
    return goldenAnswers.get(key)!;
  };
  const chosen = model && offered.length > 0 && (await tryModel("chat", choose));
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
  const outcome = parts.length > 0 ? partsOutcome : matchOutcomeOf(ranked.map(({ strength }) => strength));
  const tooClose = unclear
    ? [unclear.skill, ...unclear.rivals]
    : ranked
        .filter(({ strength }) => strength >= AMBIGUITY_RATIO * ranked[0]!.strength)
        .map(({ entry }) => entry);
  const steps =
    outcome !== "match" ? [] : parts.length > 0 ? parts : [{ skill: topSkills[0]!, request: null }];
  const choices = steps.map(({ skill, request: part }) => ({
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
    decidedBy: similarities?.size ? "embeddings" : "words",
    notes,
  };
}
