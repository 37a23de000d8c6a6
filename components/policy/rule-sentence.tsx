import type { ReactNode } from "react";

import { useT } from "#use-t";
import { revealHidden } from "@/components/ui/format";
import { describeLimitReached, describeRule } from "@/lib/features/approvals/policies/shared/describe-rule";
import type { AppliedRule, Escalation } from "@/lib/features/approvals/policies/shared/policy-rule";
import { type Message, phrase } from "@/lib/platform/messages/message";

const ESCALATIONS: Record<Escalation, Message> = {
  incomplete_preview: phrase(
    "A rule allows this run, but it needs manual approval because the preview is incomplete.",
  ),
  changed_effect: phrase(
    "A rule allows this run, but it needs manual approval because an effect differs from the preview.",
  ),
  repeated_effect: phrase(
    "A rule allows this run, but it needs manual approval because it may repeat an effect.",
  ),
};

/** The rule that decides a run. */
export function RuleSentence({ rule }: { rule: AppliedRule }) {
  const t = useT();
  const { number, source, of, escalation, limitReached } = rule;
  const description = revealHidden(t(describeRule(rule, number === 1)));
  const name = (text: ReactNode) => <span className="font-medium">{text}</span>;
  return (
    <p className="wrap-anywhere">
      {limitReached && rule.decision !== "deny" && `${t(describeLimitReached(limitReached))} `}
      {escalation && `${t(ESCALATIONS[escalation])} `}
      {number === null
        ? t("No rule in the approval policy names approvers for this run, so any approver can decide.")
        : source === "skill"
          ? t.rich("<name>Rule {number}:</name> {rule}", { number, rule: description, name })
          : t.rich("<name>Rule {number} of namespace {namespace}:</name> {rule}", {
              number,
              namespace: of,
              rule: description,
              name,
            })}
    </p>
  );
}
