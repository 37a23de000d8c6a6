"use client";

import { Plus } from "lucide-react";

import { Button, DisabledButton } from "@/components/ui/button";
import { TextAreaField } from "@/components/ui/field";
import { revealHidden } from "@/components/ui/format";
import type { PolicyChoices } from "@/lib/features/approvals/policies/get-policy-choices";
import { COMPARISONS } from "@/lib/features/approvals/policies/shared/comparisons";
import { type RuleCondition, toConditions } from "@/lib/features/approvals/policies/shared/form-conditions";

import { ConditionRow, newCondition } from "./condition-row";
import { expressionOf, type RuleDraft } from "./rule-draft";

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
      <p className="font-medium">{conditions.length > 1 ? "When all of these are true" : "When"}</p>
      {conditions.length === 0 && (
        <p className="text-muted">No conditions. This rule decides every run that reaches it.</p>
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
          Some runs have no “{revealHidden(unguarded)}”, and this rule would deny them.
          <Button small onClick={() => guard(unguarded)}>
            Skip those runs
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
          <Plus /> Add condition
        </Button>
        <Button
          small
          variant="quiet"
          onClick={() => onChange({ conditions: null, expression: expressionOf(draft) })}
        >
          Use an advanced expression
        </Button>
      </div>
    </div>
  );
}

function RuleExpression({ draft: { expression }, errorOf, onChange }: RulePartProps) {
  const conditions = toConditions(expression);
  return (
    <div className="space-y-2">
      <TextAreaField
        label="When this expression is true"
        hint="JMESPath over input, requester, run and effects. Text goes in single quotes: input.amount < 100 || input.currency == 'JPY'"
        className="font-mono"
        rows={2}
        spellCheck={false}
        error={errorOf("when")}
        value={expression}
        onChange={(event) => onChange({ expression: event.target.value })}
      />
      {conditions ? (
        <Button small variant="quiet" onClick={() => onChange({ conditions })}>
          Use simple conditions
        </Button>
      ) : (
        <DisabledButton reason="Simple conditions can't show this expression.">
          Use simple conditions
        </DisabledButton>
      )}
    </div>
  );
}
