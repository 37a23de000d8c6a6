"use client";

import { Plus } from "lucide-react";

import { useT } from "#use-t";
import { Button, DisabledButton } from "@/components/ui/button";
import { TextAreaField } from "@/components/ui/field";
import { revealHidden } from "@/components/ui/format";
import type { PolicyChoices } from "@/lib/features/approvals/policies/get-policy-choices";
import { COMPARISONS } from "@/lib/features/approvals/policies/shared/comparisons";
import { type RuleCondition, toConditions } from "@/lib/features/approvals/policies/shared/form-conditions";
import { msg } from "@/lib/platform/messages/message";

import { ConditionRow, newCondition } from "./condition-row";
import { expressionOf, type RuleDraft } from "./rule-draft";

const EXAMPLE = "input.amount < 100 || input.currency == 'JPY'";

export interface RulePartProps {
  draft: RuleDraft;
  choices: PolicyChoices;
  errorOf: (field: string) => string | undefined;
  onChange: (change: Partial<RuleDraft>) => void;
}

/** A compared parameter that some runs lack, and that no earlier condition asks for. Those runs would be denied. */
function findUnguardedField(conditions: RuleCondition[], { parameters }: PolicyChoices): string | undefined {
  return conditions.find(
    ({ comparison, field }, index) =>
      ["number", "text", "boolean"].includes(COMPARISONS[comparison].subject) &&
      !parameters.some(({ name, isAlwaysGiven }) => name === field && isAlwaysGiven) &&
      !conditions
        .slice(0, index)
        .some((earlier) => earlier.comparison === "given" && earlier.field === field),
  )?.field;
}

export function RuleConditions(props: RulePartProps) {
  const t = useT();
  const { draft, choices, errorOf, onChange } = props;
  const { conditions } = draft;
  if (!conditions) return <RuleExpression {...props} />;
  const unguarded = findUnguardedField(conditions, choices);
  const guard = (field: string) => {
    const given: RuleCondition = { comparison: "given", field, value: "" };
    const others = conditions.filter((each) => each.comparison !== "given" || each.field !== field);
    onChange({ conditions: [given, ...others] });
  };
  return (
    <div className="space-y-2">
      <p className="font-medium">
        {conditions.length > 1 ? t("When all of these are true") : t(msg("rule_when_heading", "When"))}
      </p>
      {conditions.length === 0 && (
        <p className="text-muted">
          {t("No conditions. This rule applies to every run that no earlier rule matches.")}
        </p>
      )}
      {conditions.map((condition, index) => (
        <ConditionRow
          key={index}
          number={index + 1}
          condition={condition}
          choices={choices}
          error={errorOf(`conditions.${index}`)}
          onChange={(changed) => onChange({ conditions: conditions.with(index, changed) })}
          onRemove={() => onChange({ conditions: conditions.toSpliced(index, 1) })}
        />
      ))}
      {unguarded !== undefined && (
        <div className="flex flex-wrap items-center gap-2 text-xs wrap-anywhere text-warn">
          {t("Some runs have no value for “{field}”, and this rule would deny them.", {
            field: revealHidden(unguarded),
          })}
          <Button small onClick={() => guard(unguarded)}>
            {t("Skip those runs")}
          </Button>
        </div>
      )}
      {errorOf("when") && (
        <p role="alert" className="text-xs font-medium text-bad">
          {errorOf("when")}
        </p>
      )}
      <div className="flex flex-wrap gap-2">
        <Button small onClick={() => onChange({ conditions: [...conditions, newCondition(choices)] })}>
          <Plus /> {t("Add condition")}
        </Button>
        <Button
          small
          variant="quiet"
          onClick={() => onChange({ conditions: null, expression: expressionOf(draft) })}
        >
          {t("Use advanced expression")}
        </Button>
      </div>
    </div>
  );
}

function RuleExpression({ draft: { expression }, errorOf, onChange }: RulePartProps) {
  const t = useT();
  const conditions = toConditions(expression);
  return (
    <div className="space-y-2">
      <TextAreaField
        label={t("When this expression is true")}
        hint={t(
          "A JMESPath expression that can use input, requester, run and effects. Put text in single quotes. Example: {example}",
          { example: EXAMPLE },
        )}
        className="font-mono"
        rows={2}
        spellCheck={false}
        error={errorOf("when")}
        value={expression}
        onChange={(event) => onChange({ expression: event.target.value })}
      />
      {conditions ? (
        <Button small variant="quiet" onClick={() => onChange({ conditions })}>
          {t("Use simple conditions")}
        </Button>
      ) : (
        <DisabledButton reason={t("This expression can't be converted to simple conditions.")}>
          {t("Use simple conditions")}
        </DisabledButton>
      )}
    </div>
  );
}
