import { z } from "zod";

import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { forecastVerdict } from "@/lib/features/approvals/policies/shared/forecast";
import { verdictView } from "@/lib/features/approvals/policies/shared/verdict-view";
import { decisionObstacle } from "@/lib/features/approvals/shared/approval-rule";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { describeGate, gateView } from "@/lib/platform/kernel/gate";
import { jsonObject } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { hasHighRiskSteps, pinStepVersions } from "./chains/pins";
import {
  chooseVersion,
  authorizeVisibleTo,
  followRedirects,
  type VersionChoice,
} from "./shared/choose-version";
import { startObstacle } from "./shared/start-rule";

/** An object or, in a query string, its JSON. */
const typedInput = z.preprocess((value) => {
  try {
    return typeof value === "string" ? parseJson(value) : value;
  } catch {
    return value;
  }
}, jsonObject);

export const getStartOptions = defineQuery({
  name: "runs.getStartOptions",
  summary: "Check whether you can run a skill now, and who would have to approve.",
  route: "GET /skills/{skill}/start-options",
  permission: "skills.read",
  input: z.object({
    skill: skillReference,
    input: typedInput.optional().describe("The input that you would send, as JSON"),
  }),
  output: z.object({
    cannotStart: messageView.nullable(),
    gate: gateView.nullable(),
    /** What the approval policies would decide. Null if you can't start a run. */
    verdict: verdictView.nullable().default(null),
    /** The skill is a chain with a step that will need approval. */
    hasGatedSteps: z.boolean().default(false),
  }),
  async handle({ skill, input }, { db, authorize, person }) {
    await authorize(unsafeFindVersion(db, skill));
    // A deprecated skill redirects to its replacement, so the answer is about the replacement.
    const choice = await chooseVersion(
      { skill, fits: async () => false },
      { tx: db, person, authorize: authorizeVisibleTo(person) },
    ).catch(asRefusal);
    if (choice instanceof Refusal) return { cannotStart: choice.reason, gate: null };
    const { version, pinned } = choice;
    const obstacle = await startObstacle(db, person, version, pinned);
    const pins = obstacle ?? (await pinStepVersions(db, person, { version }).catch(asRefusal));
    if (pins instanceof Refusal) return { cannotStart: pins.reason, gate: null };
    const verdict = await forecastVerdict(db, person, {
      ...choice,
      input: input && finalInputOf(choice, input),
    });
    if (verdict.outcome !== "ask")
      return { cannotStart: null, gate: null, verdict, hasGatedSteps: hasHighRiskSteps(pins) };
    const scope = { permission: "runs.decide", namespace: version.skill.namespace } as const;
    const run = { requesterId: person.id, token: person.token, version };
    return {
      cannotStart: null,
      verdict,
      gate: await describeGate(db, person, scope, (decider) => decisionObstacle(decider, run, verdict.rule)),
    };
  },
});

/** The input as a rule would read it. Undefined if the skill would refuse it, as it would a form that is half filled in. */
function finalInputOf({ version, redirects }: VersionChoice, typed: JsonObject): JsonObject | undefined {
  try {
    return prepareInput(manifestOf(version).inputSchema, followRedirects(redirects, typed).input).input;
  } catch (error) {
    return void asRefusal(error);
  }
}
