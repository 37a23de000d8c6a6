import { EffectList } from "@/components/effect/effect-list";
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
import { allOf, plural } from "@/lib/platform/text/wording";
import { revokeStandingApprovalAction, tryScheduleAction } from "@/lib/surfaces/web/actions";
import { loadIfVisible } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { GrantDialog } from "./schedule-dialogs";
import { StandingProgress } from "./standing-progress";
import { StandingTerms } from "./standing-terms";

interface Props {
  schedule: ScheduleDetail;
}

export async function StandingApproval({ schedule }: Props) {
  const { id, offer, standingApproval: standing, cannotStop } = schedule;
  if (!offer) return null;
  const attachments = await loadAttachments(offer);
  const tryButton = !cannotStop && (
    <ActionButton action={tryScheduleAction} input={{ id }}>
      Make a new dry run
    </ActionButton>
  );
  const revokeButton = standing && !cannotStop && (
    <ActionButton variant="danger" action={revokeStandingApprovalAction} input={{ id }}>
      Revoke
    </ActionButton>
  );
  if (standing && !standing.lapse) {
    return (
      <Section title="Standing approval">
        <Notice
          tone="accent"
          title={`${allOf([...standing.coApprovers, standing.approver].map(({ name }) => name))} approved ${plural(standing.cap, "run")}, of which ${standing.used} ${standing.used === 1 ? "is" : "are"} used.`}
        >
          <p>
            It ends on <Time exact at={standing.endsAt} />.
          </p>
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
      title="Standing approval"
      aside={
        <TextLink href={`/runs/${offer.run}`}>
          From a dry run <Time at={offer.madeAt} />
        </TextLink>
      }
    >
      <Notice tone="warn" title="Each run waits for approval.">
        {standing ? (
          <p>
            {`The standing approval from ${allOf([...standing.coApprovers, standing.approver].map(({ name }) => name))} no longer applies. ${standing.lapse}`}
          </p>
        ) : (
          <p>An approver can allow what its dry run did, for a number of runs and until a date.</p>
        )}
      </Notice>
      <StandingProgress offer={offer} />
      <StandingTerms covered={offer.covered} />
      <div className="flex flex-wrap gap-2 empty:hidden">
        {!obstacle && <GrantDialog id={id} digest={offer.digest} partial={offer.partial} />}
        {tryButton}
        {revokeButton}
      </div>
      {obstacle && <DisabledButton reason={obstacle}>Give a standing approval</DisabledButton>}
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
  return covered.map(({ path, skill, version, effects, packages }) => (
    <div key={path} className="space-y-1.5">
      <p className="text-xs wrap-anywhere text-muted">
        {path && `Step ${path}: `}
        <TextLink href={withQuery(`/skills/${skill}`, { version })}>
          {skill}@{version}
        </TextLink>
        {effects.length === 0 && ", which may send and change nothing"}
      </p>
      <EffectList
        attachments={attachments}
        items={effects.map((effect, index) => ({
          effect,
          number: effects.length > 1 ? index + 1 : undefined,
          badge: <Badge>Example content</Badge>,
        }))}
      />
      <ApprovedPackages packages={packages} />
    </div>
  ));
}
