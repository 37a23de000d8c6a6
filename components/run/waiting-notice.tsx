import { useT } from "#use-t";
import { ApproverNote } from "@/components/people/approver-note";
import { countedApprovals } from "@/components/policy/approval-progress";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import type { GateView } from "@/lib/platform/kernel/gate";
import { allOf } from "@/lib/platform/messages/message";

/** Says who has approved a waiting run, and who still can. */
export function WaitingNotice({
  run: { approval, skill, scheduleId },
  gate,
}: {
  run: RunView;
  gate: GateView | null;
}) {
  const t = useT();
  if (!approval) return null;
  const { rule, approvalsNeeded, expiresAt, outside } = approval;
  const approvers = countedApprovals(approval).map(({ decider }) => decider.name);
  const needed = approvalsNeeded - approvers.length;
  const time = <Time at={expiresAt} />;
  const title =
    approvalsNeeded === 1
      ? t.rich("Waiting for approval. Expires {time}.", { time })
      : approvers.length > 0
        ? t.rich(
            "Waiting for {needed, plural, one {# more approval} other {# more approvals}}. Expires {time}.",
            { needed, time },
          )
        : t.rich("Waiting for {needed, plural, one {# approval} other {# approvals}}. Expires {time}.", {
            needed,
            time,
          });
  return (
    <Notice tone="accent" title={title}>
      {approvers.length > 0 && (
        <p>
          {t("Approved by {names} ({given} of {needed}).", {
            names: allOf(approvers),
            given: approvers.length,
            needed: approvalsNeeded,
          })}
        </p>
      )}
      {gate && (
        <p>
          <ApproverNote gate={gate} verb="approve" skill={skill} rule={rule} needed={needed} />
        </p>
      )}
      {scheduleId && (
        <p>
          {outside
            ? t("The schedule's standing approval doesn't cover this run. {reason}", { reason: outside })
            : t("The schedule has no standing approval.")}{" "}
          <TextLink href={`/schedules/${scheduleId}`}>{t("View schedule")}</TextLink>
        </p>
      )}
    </Notice>
  );
}
