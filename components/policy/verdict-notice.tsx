import type { ReactNode } from "react";

import { useT } from "#use-t";
import { revealHidden } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { describeApprovers } from "@/lib/features/approvals/policies/shared/describe-rule";
import type { VerdictView } from "@/lib/features/approvals/policies/shared/verdict-view";
import { type Message, phrase } from "@/lib/platform/messages/message";

import { RuleSentence } from "./rule-sentence";

const TONES = { none: "good", allow: "good", ask: "warn", deny: "bad", depends: "neutral" } as const;

function titleOf({ outcome, rule, dependsOn }: VerdictView): Message {
  switch (outcome) {
    case "none":
      return phrase("No rule matches, so this run needs no approval.");
    case "allow":
      return phrase("This run will be approved automatically.");
    case "deny":
      return phrase("This run will be denied.");
    case "ask":
      return rule
        ? phrase("This run will need approval from {approvers}.", { approvers: describeApprovers(rule) })
        : phrase("This skill is high risk, so the run will wait for approval.");
    case "depends":
      return dependsOn === "input"
        ? phrase("This skill has an approval policy. Complete the input to see who must approve.")
        : phrase("The decision depends on the run's effects. A dry run will identify them first.");
  }
}

/** What the approval policies would decide for a run that has not been requested yet. */
export function VerdictNotice({ verdict, children }: { verdict: VerdictView; children?: ReactNode }) {
  const t = useT();
  const { outcome, rule, reason, dependsOn } = verdict;
  return (
    <Notice tone={TONES[outcome]} title={t(titleOf(verdict))}>
      {reason && <p>{revealHidden(reason)}</p>}
      {rule && dependsOn !== "input" && <RuleSentence rule={rule} />}
      {children}
    </Notice>
  );
}
