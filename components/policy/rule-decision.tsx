"use client";

import { xor } from "es-toolkit";

import { useT } from "#use-t";
import { CheckboxGroup } from "@/components/ui/checkbox-group";
import { Checkbox, SelectField, TextField } from "@/components/ui/field";
import { msg } from "@/lib/platform/messages/message";

import type { RulePartProps } from "./rule-conditions";
import type { RuleDraft } from "./rule-draft";

export function RuleDecision({ draft, choices, errorOf, onChange }: RulePartProps) {
  const t = useT();
  const { decision, groups, people } = draft;
  return (
    <div className="space-y-3">
      <div className="grid grid-cols-2 gap-x-2 gap-y-1 sm:grid-cols-3">
        <div className="max-sm:col-span-2">
          <SelectField
            label={t(msg("rule_decision_label", "Decision"))}
            choices={[
              ["ask", t("Require approval")],
              ["allow", t(msg("rule_allow", "Allow"))],
              ["deny", t(msg("rule_deny", "Deny"))],
            ]}
            value={decision}
            onChange={(event) => onChange({ decision: event.target.value as RuleDraft["decision"] })}
          />
        </div>
        {decision === "ask" && (
          <TextField
            label={t("Approvals needed")}
            hint={t("Each from a different person")}
            inputMode="numeric"
            error={errorOf("approvals")}
            value={draft.approvals}
            onChange={(event) => onChange({ approvals: event.target.value })}
          />
        )}
        {decision !== "deny" && (
          <TextField
            label={t("Daily limit")}
            hint={t("Runs per requester in 24 hours. After that, the next rule applies.")}
            placeholder={t("No limit")}
            inputMode="numeric"
            error={errorOf("dailyLimit")}
            value={draft.dailyLimit}
            onChange={(event) => onChange({ dailyLimit: event.target.value })}
          />
        )}
      </div>
      {decision === "ask" && (
        <>
          <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
            <NameChoices
              legend={t("From these groups")}
              hints={
                new Map(
                  choices.groups.map(({ name, approverEmails }) => [
                    name,
                    t("{count, plural, one {# approver} other {# approvers}}", {
                      count: approverEmails.length,
                    }),
                  ]),
                )
              }
              chosen={groups}
              error={errorOf("groups")}
              onToggle={(name) => onChange({ groups: xor(groups, [name]) })}
            />
            <NameChoices
              legend={t("From these people")}
              hints={new Map(choices.approvers.map(({ name, email }) => [email, name]))}
              chosen={people}
              error={errorOf("people")}
              onToggle={(email) => onChange({ people: xor(people, [email]) })}
            />
          </div>
          <p className="text-xs text-muted">
            {t(
              "Only users with the approver role can approve. If you select no one, any approver can decide.",
            )}
          </p>
          <details
            open={draft.allowSelfConfirmation || draft.allowBeyondPreview || undefined}
            className="space-y-2"
          >
            <summary className="w-fit text-xs text-muted">{t("Exceptions")}</summary>
            <Checkbox
              label={t("Allow self-confirmation")}
              hint={t("A requester who is one of these approvers can approve their own run.")}
              checked={draft.allowSelfConfirmation}
              onChange={(event) => onChange({ allowSelfConfirmation: event.target.checked })}
            />
            <Checkbox
              label={t("Let approvers choose “Approve everything”")}
              hint={t(
                "Approvers can let a run use all of the skill's capabilities, including effects that the preview doesn't show.",
              )}
              checked={draft.allowBeyondPreview}
              onChange={(event) => onChange({ allowBeyondPreview: event.target.checked })}
            />
          </details>
        </>
      )}
    </div>
  );
}

interface NameChoicesProps {
  legend: string;
  /** Each name that can be chosen, with a note on it. */
  hints: Map<string, string>;
  chosen: string[];
  error?: string;
  onToggle: (name: string) => void;
}

function NameChoices({ hints, ...group }: NameChoicesProps) {
  const t = useT();
  const names = [...new Set([...hints.keys(), ...group.chosen])];
  return (
    <CheckboxGroup
      {...group}
      empty={t("None yet. Add them in Settings → People.")}
      choices={names.map((value) => ({
        value,
        hint: hints.get(value) ?? t("Can no longer approve in this namespace"),
      }))}
    />
  );
}
