"use client";

import { X } from "lucide-react";
import { useId } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { choicesOf, revealHidden } from "@/components/ui/format";
import { describeCapability } from "@/lib/engine/bundle/manifest/risk";
import type { PolicyChoices } from "@/lib/features/approvals/policies/get-policy-choices";
import {
  COMPARISON_NAMES,
  type ComparisonName,
  COMPARISONS,
  type ConditionSubject,
} from "@/lib/features/approvals/policies/shared/comparisons";
import type { RuleCondition } from "@/lib/features/approvals/policies/shared/form-conditions";
import { type Message, msg, phrase, verbatim } from "@/lib/platform/messages/message";
import { inEnglish, type Translator } from "@/lib/platform/messages/translator";

/** What a condition can be about. */
interface Topic {
  subject: ConditionSubject;
  field: string;
  label: Message;
}

const OTHER_TOPICS: Topic[] = [
  { subject: "requester", field: "", label: msg("condition_topic_requester", "The requester") },
  { subject: "effectCount", field: "", label: msg("condition_topic_effect_count", "The number of effects") },
  { subject: "effects", field: "", label: msg("condition_topic_effects", "Every effect") },
  { subject: "run", field: "", label: msg("condition_topic_run", "The run") },
];

const TYPE_LABELS = {
  number: phrase("{name} (number)"),
  text: phrase("{name} (text)"),
  boolean: phrase("{name} (yes or no)"),
  parameter: phrase("{name} (other)"),
};
const EFFECT_CAPABILITIES = ["smtp.send", "http.send", "database.write", "webhook.send", "inbox.send"];

function topicsOf({ parameters }: PolicyChoices): Topic[] {
  const topics = parameters.map(({ name, type }) => {
    const isAmbiguous = parameters.some((other) => other.name === name && other.type !== type);
    return {
      subject: type,
      field: name,
      label: isAmbiguous ? { ...TYPE_LABELS[type], params: { name } } : verbatim(name),
    };
  });
  return [...topics, ...OTHER_TOPICS];
}

const isParameter = (subject: ConditionSubject) => subject in TYPE_LABELS;

function comparisonsFor({ subject }: Topic): ComparisonName[] {
  return COMPARISON_NAMES.filter((name) =>
    [subject, isParameter(subject) && "parameter"].includes(COMPARISONS[name].subject),
  );
}

/** Null if any value can be typed. */
function valuesFor(
  t: Translator,
  { comparison, field }: RuleCondition,
  { parameters, groups }: PolicyChoices,
): [string, string][] | null {
  if (comparison === "flagIs")
    return choicesOf(["true", "false"], (value) => (value === "true" ? t("Yes") : t("No")));
  if (comparison === "inGroup" || comparison === "notInGroup") return groups.map(({ name }) => [name, name]);
  if (comparison === "allUse")
    return choicesOf(EFFECT_CAPABILITIES, (name) =>
      t("{name} ({description})", { name, description: describeCapability(name).allows }),
    );
  if (!["is", "isNot", "equals", "differs"].includes(comparison)) return null;
  const listed = parameters.find(
    ({ name, type }) => name === field && type === COMPARISONS[comparison].subject,
  )?.choices;
  return listed?.length ? choicesOf(listed, revealHidden) : null;
}

function withFittingValue(condition: RuleCondition, choices: PolicyChoices): RuleCondition {
  if (COMPARISONS[condition.comparison].valueType === "none") return { ...condition, value: "" };
  const values = valuesFor(inEnglish, condition, choices)?.map(([value]) => value);
  return !values || values.includes(condition.value) ? condition : { ...condition, value: values[0] ?? "" };
}

export function newCondition(choices: PolicyChoices, topic = topicsOf(choices)[0]!): RuleCondition {
  return withFittingValue({ comparison: comparisonsFor(topic)[0]!, field: topic.field, value: "" }, choices);
}

const PLACEHOLDERS: Partial<Record<ComparisonName, Message>> = {
  requesterIs: phrase("Email address"),
  requesterIsNot: phrase("Email address"),
  allGoTo: phrase("Address or connection"),
  allGoToSuffix: verbatim("@example.com"),
  allUseMethod: verbatim("POST"),
  allGoToPath: verbatim("/search"),
};

interface Props {
  condition: RuleCondition;
  number: number;
  choices: PolicyChoices;
  error?: string;
  onChange: (condition: RuleCondition) => void;
  onRemove: () => void;
}

export function ConditionRow({ condition, number, choices, error, onChange, onRemove }: Props) {
  const t = useT();
  const errorId = useId();
  const { comparison, field, value } = condition;
  const { subject, valueType } = COMPARISONS[comparison];
  const isCurrent = (topic: Topic) => topic.field === field && comparisonsFor(topic).includes(comparison);
  const known = topicsOf(choices);
  // A stored rule may name a parameter that the skill no longer has.
  const topics = known.some(isCurrent)
    ? known
    : [{ subject, field, label: phrase("{field} (unknown parameter)", { field }) }, ...known];
  const topic = topics.find(isCurrent)!;
  const values = valuesFor(t, condition, choices);
  const placeholder = PLACEHOLDERS[comparison];
  const valueProps = {
    "aria-label": t("Value"),
    "aria-invalid": Boolean(error),
    "aria-describedby": errorId,
    className: "control w-full min-w-0",
    value,
    // Email addresses are stored in lower case.
    onChange: ({ target }: { target: { value: string } }) =>
      onChange({
        ...condition,
        value: subject === "requester" ? target.value.trim().toLowerCase() : target.value,
      }),
  };
  return (
    <fieldset
      aria-label={t("Condition {number}", { number })}
      className="flex min-w-0 items-start gap-1 max-sm:pb-2"
    >
      <div className="grid min-w-0 flex-1 grid-cols-2 items-start gap-2 sm:grid-cols-3">
        <select
          aria-label={t("Field")}
          className="w-full min-w-0 control"
          value={topics.indexOf(topic)}
          onChange={(event) => onChange(newCondition(choices, topics[Number(event.target.value)]))}
        >
          {topics.map(({ label }, index) => (
            <option key={index} value={index}>
              {revealHidden(t(label))}
            </option>
          ))}
        </select>
        <select
          aria-label={t("Comparison")}
          className="w-full min-w-0 control"
          value={comparison}
          onChange={(event) =>
            onChange(
              withFittingValue({ ...condition, comparison: event.target.value as ComparisonName }, choices),
            )
          }
        >
          {comparisonsFor(topic).map((name) => (
            <option key={name} value={name}>
              {t(COMPARISONS[name].label)}
            </option>
          ))}
        </select>
        {valueType !== "none" && (
          <div className="space-y-1 max-sm:col-span-2">
            {values ? (
              <select {...valueProps}>
                {!values.some(([each]) => each === value) && (
                  <option value={value}>{value || t("None available")}</option>
                )}
                {values.map(([each, label]) => (
                  <option key={each} value={each}>
                    {label}
                  </option>
                ))}
              </select>
            ) : (
              <input {...valueProps} autoComplete="off" placeholder={placeholder && t(placeholder)} />
            )}
            {error && (
              <p id={errorId} role="alert" className="text-xs font-medium text-bad">
                {error}
              </p>
            )}
          </div>
        )}
      </div>
      <Button variant="quiet" aria-label={t("Remove condition")} onClick={onRemove}>
        <X />
      </Button>
    </fieldset>
  );
}
