import { useT } from "#use-t";
import { getT, pageTitle } from "@/components/language/get-t";
import { InputFields } from "@/components/run/payload";
import { RunTable } from "@/components/run/run-table";
import { NextTimes } from "@/components/schedule/next-times";
import { ScheduleBadges } from "@/components/schedule/schedule-badges";
import { RemoveScheduleDialog } from "@/components/schedule/schedule-dialogs";
import { StandingApproval } from "@/components/schedule/standing-approval";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { ButtonLink, DisabledButton } from "@/components/ui/button";
import { CopyId } from "@/components/ui/copy";
import { revealHidden } from "@/components/ui/format";
import { Empty, DetailList, Page, Section, WithAside } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { ReasonDialog } from "@/components/ui/reason-dialog";
import { isFinal } from "@/lib/features/runs/lifecycle/status";
import { listRuns } from "@/lib/features/runs/list-runs";
import { getSchedule, type ScheduleDetail } from "@/lib/features/schedules/get-schedule";
import { withoutAttachments } from "@/lib/features/schedules/shared/attachments";
import { msg, phrase } from "@/lib/platform/messages/message";
import { updateScheduleAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Schedule"));

interface Props {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}

export default async function SchedulePage({ params, searchParams }: Props) {
  const t = await getT();
  const [person, { id }, query] = await Promise.all([currentPerson(), params, readQuery(searchParams)]);
  const schedule = await load(getSchedule, { id });
  const runs = await load(listRuns, { schedule: id, limit: 20, cursor: query.cursor });
  const { skill, status, problem, pause, timeZone, offer, token, lastRun } = schedule;

  const details = {
    [t("Skill")]: <TextLink href={`/skills/${skill.split("@")[0]}`}>{skill}</TextLink>,
    [t("Cron expression")]: <span className="font-mono text-xs">{schedule.cron}</span>,
    [t("Runs as")]: schedule.owner.name,
    [t("Token")]: token,
    [t("ID")]: <CopyId id={id} />,
  };
  const aside = (
    <>
      {status === "active" && (
        <Section title={t("Upcoming runs")} aside={timeZone}>
          <NextTimes times={schedule.nextTimes} timeZone={timeZone} />
          <p className="text-xs text-muted">
            {t(
              "A run is skipped if the previous one hasn't finished. After an outage, a single run replaces all the missed ones.",
            )}
          </p>
        </Section>
      )}
      <DetailList details={details} />
    </>
  );
  return (
    <Page
      title={revealHidden(schedule.name)}
      lead={t("{timing} ({timeZone})", { timing: schedule.inWords, timeZone })}
      parent={{ label: t("Schedules"), href: "/schedules" }}
      badges={<ScheduleBadges schedule={schedule} />}
      actions={<ScheduleActions schedule={schedule} isOwn={schedule.owner.email === person.email} />}
    >
      <WithAside aside={aside}>
        {problem && (
          <Notice
            tone="warn"
            title={
              status === "stopped" ? t("This schedule was stopped.") : t("The last scheduled run was missed.")
            }
          >
            <p>{problem}</p>
          </Notice>
        )}
        {pause && (
          <Notice title={t("{name} paused this schedule.", { name: pause.by })}>
            {pause.reason && revealHidden(pause.reason)}
          </Notice>
        )}
        {lastRun?.status === "waiting_approval" && (
          <Notice
            tone="accent"
            title={t("A run is waiting for approval. Scheduled runs are skipped until it is decided.")}
          >
            <TextLink href={`/runs/${lastRun.id}`}>{t("View run")}</TextLink>
          </Notice>
        )}
        <StandingApproval schedule={schedule} />
        <Section
          title={t("Input")}
          aside={token && <Badge tone="accent">{t("Written by an agent or a program")}</Badge>}
        >
          <InputFields input={withoutAttachments(schedule.input).input} />
        </Section>
        <Section title={t("Runs")}>
          {runs.items.length > 0 ? <RunTable runs={runs.items} /> : <Empty title={t("No runs yet")} />}
          <Pager path={`/schedules/${id}`} query={query} nextCursor={runs.nextCursor} />
        </Section>
      </WithAside>
      {offer && !isFinal(offer.status) && <LiveRefresh seconds={1} />}
    </Page>
  );
}

function ScheduleActions({ schedule, isOwn }: { schedule: ScheduleDetail; isOwn: boolean }) {
  const t = useT();
  const { id, status, owner, cannotEdit, cannotStop } = schedule;
  if (cannotStop) return null;
  const isActive = status === "active";
  return (
    <>
      {!cannotEdit && <ButtonLink href={`/schedules/${id}/edit`}>{t("Edit")}</ButtonLink>}
      {!isActive && cannotEdit ? (
        <DisabledButton reason={cannotEdit}>{t(msg("resume_schedule", "Resume"))}</DisabledButton>
      ) : !isOwn ? (
        <ReasonDialog
          trigger={t("Pause")}
          title={t("Pause {owner}'s schedule?", { owner: owner.name })}
          description={t(
            "Any pending approval request will be cancelled. Only the owner can resume the schedule.",
          )}
          submit={t("Pause schedule")}
          owner={owner.name}
          action={updateScheduleAction}
          input={{ id, paused: true }}
        />
      ) : (
        <ActionButton action={updateScheduleAction} input={{ id, paused: isActive }}>
          {isActive ? t("Pause") : t(msg("resume_schedule", "Resume"))}
        </ActionButton>
      )}
      <RemoveScheduleDialog id={id} owner={isOwn ? null : owner.name} />
    </>
  );
}
