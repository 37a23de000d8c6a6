import { useT } from "#use-t";
import { EffectList } from "@/components/effect/effect-list";
import { getT } from "@/components/language/get-t";
import { ApprovedPackages } from "@/components/run/approved-packages";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { DisabledButton } from "@/components/ui/button";
import { Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { getRun } from "@/lib/features/runs/get-run";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import type { ScheduleDetail } from "@/lib/features/schedules/get-schedule";
import { allOf } from "@/lib/platform/messages/message";
import { revokeStandingApprovalAction, tryScheduleAction } from "@/lib/surfaces/web/actions";
import { loadIfVisible } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { GrantDialog } from "./schedule-dialogs";
import { StandingProgress } from "./standing-progress";
import { StandingTerms } from "./standing-terms";

interface Props {
  schedule: ScheduleDetail;
}

const approversOf = ({ coApprovers, approver }: NonNullable<ScheduleDetail["standingApproval"]>) =>
  allOf([...coApprovers, approver].map(({ name }) => name));

export async function StandingApproval({ schedule }: Props) {
  const t = await getT();
  const { id, offer, standingApproval: standing, cannotStop } = schedule;
  if (!offer) return null;
  const attachments = await loadAttachments(offer);
  const tryButton = !cannotStop && (
    <ActionButton action={tryScheduleAction} input={{ id }}>
      {t("Start new dry run")}
    </ActionButton>
  );
  const revokeButton = standing && !cannotStop && (
    <ActionButton variant="danger" action={revokeStandingApprovalAction} input={{ id }}>
      {t("Revoke approval")}
    </ActionButton>
  );
  if (standing && !standing.lapse) {
    return (
      <Section title={t("Standing approval")}>
        <Notice
          tone="accent"
          title={t(
            "{approvers} approved {cap, plural, one {# run} other {# runs}}. {used, number} used so far.",
            { approvers: approversOf(standing), cap: standing.cap, used: standing.used },
          )}
        >
          <p>{t.rich("Expires on {time}.", { time: <Time exact at={standing.endsAt} /> })}</p>
        </Notice>
        <StandingTerms covered={schedule.covered} />
        <div className="flex flex-wrap gap-2">
          {tryButton}
          {revokeButton}
        </div>
        <CoveredRuns covered={schedule.covered} attachments={attachments} />
      </Section>
    );
  }

  const obstacle = offer.notReady ?? offer.cannotApprove;
  return (
    <Section
      title={t("Standing approval")}
      aside={
        <TextLink href={`/runs/${offer.run}`}>
          {t.rich("Based on a dry run {time}", { time: <Time at={offer.madeAt} /> })}
        </TextLink>
      }
    >
      <Notice tone="warn" title={t("Each run needs approval.")}>
        {standing ? (
          <p>
            {t("The standing approval from {approvers} no longer applies. {reason}", {
              approvers: approversOf(standing),
              reason: standing.lapse!,
            })}
          </p>
        ) : (
          <p>
            {t(
              "An approver can approve the dry run's effects in advance, for a set number of runs and until a set date.",
            )}
          </p>
        )}
      </Notice>
      <StandingProgress offer={offer} />
      <StandingTerms covered={offer.covered} />
      <div className="flex flex-wrap gap-2 empty:hidden">
        {!obstacle && <GrantDialog id={id} digest={offer.digest} partial={offer.partial} />}
        {tryButton}
        {revokeButton}
      </div>
      {obstacle && <DisabledButton reason={obstacle}>{t("Grant standing approval")}</DisabledButton>}
      <CoveredRuns covered={offer.covered} attachments={attachments} />
    </Section>
  );
}

/** The files that the latest dry run and its steps would have sent. */
async function loadAttachments({ run, covered }: NonNullable<ScheduleDetail["offer"]>) {
  const fields = covered.flatMap(({ effects }) => effects.flatMap((effect) => effect.fields ?? []));
  return fields.some(({ file }) => file) ? attachmentsOf(run) : [];
}

async function attachmentsOf(id: string): Promise<RunView["attachments"]> {
  const run = await loadIfVisible(getRun, { id });
  if (!run) return [];
  const ofSteps = await Promise.all(run.steps.flatMap((step) => step.run ?? []).map(attachmentsOf));
  return [...run.attachments, ...ofSteps.flat()];
}

function CoveredRuns({
  covered,
  attachments,
}: {
  covered: ScheduleDetail["covered"];
  attachments: RunView["attachments"];
}) {
  const t = useT();
  return covered.map(({ path, skill, version, effects, packages }) => (
    <div key={path} className="space-y-1.5">
      <p className="text-xs wrap-anywhere text-muted">
        {t.rich(
          "{isStep, select, true {Step {path}: {skill}} other {{skill}}}{hasEffects, select, true {} other { (no effects allowed)}}",
          {
            isStep: path !== "",
            path,
            hasEffects: effects.length > 0,
            skill: (
              <TextLink href={withQuery(`/skills/${skill}`, { version })}>
                {skill}@{version}
              </TextLink>
            ),
          },
        )}
      </p>
      <EffectList
        attachments={attachments}
        items={effects.map((effect, index) => ({
          effect,
          number: effects.length > 1 ? index + 1 : undefined,
          badge: <Badge>{t("Example content")}</Badge>,
        }))}
      />
      <ApprovedPackages packages={packages} />
    </div>
  ));
}
