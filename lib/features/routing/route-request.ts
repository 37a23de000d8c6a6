import { union } from "es-toolkit";
import { z } from "zod";

import { MATCH_OUTCOMES, MIN_STRENGTH } from "@/lib/engine/matching/outcome";
import { toReasons } from "@/lib/engine/matching/reasons";
import { readRequest } from "@/lib/engine/matching/spelling";
import { onBehalfOf } from "@/lib/features/insights/costs/shared/model-usage";
import { type CatalogView, currentCatalog } from "@/lib/features/registry/shared/catalog";
import { risk } from "@/lib/features/registry/shared/skill-view";
import { openTask } from "@/lib/features/runs/tasks/shared/open-task";
import { newId } from "@/lib/platform/ids";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { jsonObjectView } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { scopeAllows } from "@/lib/platform/kernel/token-scope";
import { anyOf, listOf, type Message, msg, sentences } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";

import { decideRoute, type RouteDecision } from "./internal/router";
import { Ranker } from "./shared/ranker";
import { routeInput } from "./shared/routes";

const routeView = z.object({
  id: z.string(),
  outcome: z.enum(MATCH_OUTCOMES),
  /** What the caller should do next, in a sentence. */
  advice: messageView,
  candidates: z.array(
    z.object({
      skill: z.string(),
      name: z.string(),
      description: z.string(),
      risk,
      runnable: z.boolean(),
      score: z.number().describe("The probability, from 0 to 1, that this is the right skill"),
      reasons: z.array(messageView),
    }),
  ),
  choices: z.array(
    z.object({
      skill: z.string(),
      request: z.string().nullable(),
      arguments: jsonObjectView.nullable(),
      argumentProblem: messageView.nullable(),
    }),
  ),
  /** For a request with several parts, a chain that has exactly their skills as its steps. */
  chain: z.string().nullable(),
  /** Steps of the request that were given no skill. */
  uncovered: z.array(z.string()),
  decidedBy: z.enum(["words", "embeddings", "model"]),
  notes: z.array(messageView),
});

export type RouteView = z.output<typeof routeView>;

export const routeRequest = defineMutation({
  name: "routes.create",
  summary: "Find the skill for a request, and record that. Nothing is run.",
  route: "POST /route",
  permission: "signedIn",
  tokenScope: "read",
  input: routeInput,
  output: routeView,
  async prepare({ request, namespace, limit }, { person }) {
    const view = (await currentCatalog()).offered(namespacesWhere(person, "skills.read", namespace));
    const ranker = await Ranker.of(view);
    const decision = await onBehalfOf(person, () => decideRoute(ranker, request, { limit }));
    // Stores the vector while it is at hand, for grouping the requests that found no skill.
    if (decision.outcome === "none") await onBehalfOf(person, () => ranker.prepare([request]));
    const query = readRequest(view, request);
    const candidates = decision.ranked
      // The skill chosen for a part is always listed, even if it ranks low for the whole request.
      .filter(({ entry }, at) => at < limit || decision.choices.some(({ skill }) => skill === entry.id))
      .map(({ entry, score, isCloseInMeaning }) => ({
        ...entry,
        skill: entry.id,
        score,
        reasons: [
          ...toReasons(request, view.index.explain(query, view.scope, entry.slot)),
          ...(isCloseInMeaning ? [msg("matched_meaning", "The skill is similar in meaning.")] : []),
        ],
      }));
    const chain = chainFor(view, decision);
    return { ...decision, candidates, chain, advice: adviceOf(decision, chain) };
  },
  async handle({ request, namespace, taskId }, { tx, person, prepared }) {
    if (taskId && scopeAllows(person.token, "run")) await openTask(tx, person.id, taskId, { reopen: false });
    const id = newId("route");
    const { outcome, ranked, choices, decidedBy } = prepared;
    const best = ranked.slice(0, 10);
    // In SQL, since Prisma compiles and keeps a new plan for every list of values.
    await tx.$executeRaw`
      INSERT INTO routes (id, request, task_id, requester_id, client, outcome, decided_by, namespace, candidates, scores, chosen, shortlist)
      VALUES (${id}, ${request}, ${taskId}, ${person.id}, ${person.client}, ${outcome}, ${decidedBy},
        ${ranked[0]?.entry.namespace ?? namespace}, ${best.map(({ entry }) => entry.id)}, ${best.map(({ score }) => score)},
        ${choices.map(({ skill }) => skill)}, ${shortlistOf(prepared)})`;
    // No audit event: the stored route is the record, and nothing else changes.
    return { result: { ...prepared, id }, audit: null };
  },
});

function shortlistOf({ outcome, ranked, choices }: RouteDecision): string[] {
  const enough = Math.max(MIN_STRENGTH, (ranked[0]?.strength ?? 0) / 2);
  const close = outcome === "none" ? [] : ranked.slice(0, 5).filter(({ strength }) => strength >= enough);
  return union(
    close.map(({ entry }) => entry.id),
    choices.map(({ skill }) => skill),
  );
}

function chainFor({ entries }: CatalogView, { choices }: RouteDecision): string | null {
  if (choices.length < 2) return null;
  const steps = choices.map(({ skill }) => skill).join();
  return [...entries.values()].find(({ dependsOn }) => dependsOn.join() === steps)?.id ?? null;
}

function adviceOf({ outcome, tooClose, choices, uncovered }: RouteDecision, chain: string | null): Message {
  if (outcome === "none") return msg("route_no_match", "No skill matches this request.");
  if (outcome === "ambiguous" && tooClose.length === 1)
    return msg("route_unsure", "Ask the user whether they mean {skill}.", { skill: tooClose[0]!.id });
  if (outcome === "ambiguous")
    return msg("route_ambiguous", "Ask the user which skill they mean: {skills}.", {
      skills: anyOf(tooClose.slice(0, 3).map(({ id }) => id)),
    });
  const skills = chain ? [chain] : choices.map(({ skill }) => skill);
  return sentences(
    skills.length === 1
      ? msg("route_use_skill", "Use {skill}.", { skill: skills[0]! })
      : msg("route_use_skills", "Use these skills in order: {skills}.", { skills: listOf(skills) }),
    ...uncovered.map((step) => msg("route_step_unmatched", "No skill was found for “{step}”.", { step })),
  );
}
