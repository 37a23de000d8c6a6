// Words an audit event. Sentences are never stored, so rewording one changes no event and no seal.

import { mapValues } from "es-toolkit";

import { RULES } from "@/lib/features/insights/reports/shared/verdicts";
import { EFFECT_OUTCOME_LABELS, STATUS_LABELS } from "@/lib/features/runs/shared/status-labels";
import { ROLE_NAMES } from "@/lib/platform/kernel/roles";
import { listOf, type Message, type Params, phrase, verbatim } from "@/lib/platform/messages/message";

import { labelIn, REFUSAL_LABELS, SYSTEM_ACTORS } from "../labels";
import type { EventFacts, Fields } from "./action";
import { APPROVAL_ACTIONS } from "./approvals";
import { COLLECTION_ACTIONS } from "./collections";
import { DRAFT_ACTIONS } from "./drafts";
import { EVALUATION_ACTIONS } from "./evaluations";
import { FEEDBACK_ACTIONS } from "./feedback";
import { PEOPLE_ACTIONS } from "./people";
import { PROPOSAL_ACTIONS } from "./proposals";
import { QUERY_LABELS } from "./queries";
import { RUN_ACTIONS } from "./runs";
import { SETTINGS_ACTIONS } from "./settings";
import { SKILL_ACTIONS } from "./skills";
import { VERSION_ACTIONS } from "./versions";

export const ACTIONS = new Map(
  [
    RUN_ACTIONS,
    FEEDBACK_ACTIONS,
    PROPOSAL_ACTIONS,
    APPROVAL_ACTIONS,
    VERSION_ACTIONS,
    SKILL_ACTIONS,
    COLLECTION_ACTIONS,
    DRAFT_ACTIONS,
    EVALUATION_ACTIONS,
    PEOPLE_ACTIONS,
    SETTINGS_ACTIONS,
  ].flatMap((actions) => Object.entries(actions)),
);

const FINDING_TITLES = mapValues(RULES, ({ title }) => title);

/** An action that this release doesn't know goes by its name. */
export function labelOfAction(action: string): Message {
  return ACTIONS.get(action)?.label ?? QUERY_LABELS.get(action) ?? verbatim(action);
}

/** A phrase with its values, among which `actor`, `target` and `skill` are the event's own. */
export function toSentence(facts: EventFacts): Message {
  const after: Fields = mapValues(facts.after ?? {}, asText);
  const found = ACTIONS.get(facts.action)?.[facts.refusal ? "refused" : "done"] ?? generalSentence(facts);
  const sentence = typeof found === "function" ? found(after, facts) : found;
  const { target, skill, namespace } = facts;
  const values: Params = {
    ...after,
    target,
    skill: skill || target,
    namespace: namespace ?? "",
    ...labelsFor(after, facts),
  };
  // An old or tampered event may lack a field, and must still be shown.
  const names = Array.from(sentence.english.matchAll(/\{(\w+)/g), ([, name]) => name!);
  return { ...sentence, params: Object.fromEntries(names.map((name) => [name, values[name] ?? ""])) };
}

function generalSentence({ refusal, target }: EventFacts): Message {
  if (!refusal)
    return target
      ? phrase("{actor} performed “{action}” on {target}")
      : phrase("{actor} performed “{action}”");
  return target
    ? phrase("{actor} tried “{action}” on {target} and was refused: {refusal}")
    : phrase("{actor} tried “{action}” and was refused: {refusal}");
}

/** The values that an event stores as codes. */
function labelsFor({ roles = "", status = "", outcome = "", rule = "" }: Fields, facts: EventFacts): Params {
  return {
    actor: labelIn(SYSTEM_ACTORS, facts.actor),
    action: labelOfAction(facts.action),
    refusal: labelIn(REFUSAL_LABELS, facts.refusal ?? ""),
    roles: listOf(roles.split(", ").map((role) => labelIn(ROLE_NAMES, role))),
    runStatus: labelIn(STATUS_LABELS, status),
    effectOutcome: labelIn(EFFECT_OUTCOME_LABELS, outcome),
    auditFinding: labelIn(FINDING_TITLES, rule),
  };
}

function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join(", ");
  if (value === null || value === false) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}
