import { useT } from "#use-t";
import { RuleSentence } from "@/components/policy/rule-sentence";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { ScheduleDetail } from "@/lib/features/schedules/get-schedule";
import { allOf } from "@/lib/platform/messages/message";

/** The rules that say who must give a standing approval, and who has agreed so far. */
export function StandingProgress({
  offer: { rules, partial, approvalsMissing },
}: {
  offer: NonNullable<ScheduleDetail["offer"]>;
}) {
  const t = useT();
  if (rules.length === 0) return null;
  const names = partial?.approvers.map(({ name }) => name) ?? [];
  return (
    <Notice
      tone="accent"
      title={t(
        "{isStarted, select, true {A standing approval needs {count, plural, one {# more approver} other {# more approvers}}.} other {A standing approval needs {count, plural, one {# approver} other {# approvers}}.}}",
        { isStarted: partial !== null, count: approvalsMissing },
      )}
    >
      {partial && (
        <p>
          {t.rich(
            "Approved by {approvers} ({given} of {needed}) for up to {cap, plural, one {# run} other {# runs}}, until {time}.",
            {
              approvers: allOf(names),
              given: names.length,
              needed: names.length + approvalsMissing,
              cap: partial.cap,
              time: <Time exact at={partial.endsAt} />,
            },
          )}
        </p>
      )}
      {rules.map((rule, index) => (
        <RuleSentence key={index} rule={rule} />
      ))}
    </Notice>
  );
}
