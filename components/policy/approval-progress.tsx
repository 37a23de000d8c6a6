import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { List, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { RunDecisionView } from "@/lib/features/approvals/shared/decision-view";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { phrase } from "@/lib/platform/messages/message";

import { RuleSentence } from "./rule-sentence";

const CLEARED = {
  superseded: phrase("No longer counts because the request changed."),
  lapsed: phrase("No longer counts because this user can no longer approve the run."),
};

/** The approvals that count toward the present request. */
export function countedApprovals({ decisions }: NonNullable<RunView["approval"]>): RunDecisionView[] {
  return decisions.filter(({ decision, cleared }) => decision === "approve" && !cleared);
}

/** The policy's rule that applies to a run, and each person's decision so far. */
export function ApprovalProgress({ run: { approval, skill } }: { run: RunView }) {
  const t = useT();
  if (!approval?.rule) return null;
  const { rule, decisions, approvalsNeeded } = approval;
  return (
    <Section
      title={t("Approval policy")}
      aside={<TextLink href={skillPageUrl(skill, "access")}>{t("View all rules")}</TextLink>}
    >
      <RuleSentence rule={rule} />
      {decisions.length > 0 && (
        <List>
          {decisions.map((decision, index) => (
            <DecisionRow key={index} {...decision} />
          ))}
          {!approval.decision && (
            <li className="px-3 py-2 text-muted">
              {t("Waiting for {count, plural, one {# more approval} other {# more approvals}}", {
                count: approvalsNeeded - countedApprovals(approval).length,
              })}
            </li>
          )}
        </List>
      )}
    </Section>
  );
}

function DecisionRow({
  decider,
  decision,
  reason,
  viaGroup,
  standingId,
  decidedAt,
  cleared,
}: RunDecisionView) {
  const t = useT();
  const isApproval = decision === "approve";
  const label = standingId ? t("Standing approval") : isApproval ? t("Approved") : t("Rejected");
  return (
    <li className="space-y-0.5 px-3 py-2 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2">
        <Badge tone={cleared ? "neutral" : isApproval ? "good" : "bad"}>
          {cleared === "lapsed" ? t("Lapsed") : label}
        </Badge>
        <span className="font-medium">{decider.name}</span>
        <span className="text-xs text-muted">
          {viaGroup && `${viaGroup} · `}
          <Time at={decidedAt} />
        </span>
      </p>
      {reason && <p className="text-muted">“{revealHidden(reason)}”</p>}
      {cleared && <p className="text-xs text-muted">{t(CLEARED[cleared])}</p>}
    </li>
  );
}
