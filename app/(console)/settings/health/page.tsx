import { useT } from "#use-t";
import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { getT, pageTitle } from "@/components/language/get-t";
import { Badge } from "@/components/ui/badge";
import { List, Section } from "@/components/ui/layout";
import { PeriodicRefresh } from "@/components/ui/refresh";
import { Time } from "@/components/ui/time";
import { getSystemHealth } from "@/lib/features/system/get-system-health";
import type { HealthCheck } from "@/lib/features/system/shared/health-checks";
import type { JobStatusView } from "@/lib/features/system/shared/job-status";
import { msg, phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("System health"));

export default async function HealthPage() {
  const t = await getT();
  const { workers, settings, queued, running, jobs } = await load(getSystemHealth, {});
  const problems = jobs.filter(({ status }) => status === "failing" || status === "overdue").length;
  return (
    <SettingsPage
      current="health"
      lead={t(
        "The features available on this installation. {workers, plural, one {# worker} other {# workers}}, {running, plural, one {# run} other {# runs}} in progress and {queued, number} queued.",
        { workers: workers.length, running, queued },
      )}
    >
      {workers.map(({ name, platform, abilities }, index) => (
        <Section key={index} title={t("Worker on {name}", { name })} aside={platform}>
          <Abilities abilities={abilities} />
        </Section>
      ))}
      <Section title={t("Server settings")} aside={t("All optional")}>
        <Abilities abilities={settings} areOptional />
      </Section>
      {jobs.length > 0 && (
        <Section
          title={t("Background jobs")}
          aside={problems > 0 ? t("{count, number} failing or overdue", { count: problems }) : undefined}
        >
          <List>
            {jobs.map((job) => (
              <JobRow key={job.name} job={job} />
            ))}
          </List>
        </Section>
      )}
      <PeriodicRefresh seconds={10} />
    </SettingsPage>
  );
}

function Abilities({ abilities, areOptional }: { abilities: HealthCheck[]; areOptional?: boolean }) {
  const t = useT();
  const [yes, no] = areOptional ? [t("On"), t("Off")] : [t("Available"), t("Not available")];
  return (
    <List>
      {abilities.map(({ name, works, detail }) => (
        <li key={name} className="flex items-start gap-3 px-3 py-2.5">
          <div className="min-w-0 flex-1 wrap-anywhere">
            <p className="font-medium">{name}</p>
            <p className="text-muted">{detail}</p>
          </div>
          <Badge tone={works ? "good" : areOptional ? "neutral" : "warn"}>{works ? yes : no}</Badge>
        </li>
      ))}
    </List>
  );
}

const JOB_BADGES = {
  ok: { tone: "good", label: msg("job_status_ok", "OK") },
  failing: { tone: "bad", label: phrase("Failing") },
  overdue: { tone: "warn", label: phrase("Overdue") },
  not_run: { tone: "neutral", label: phrase("Not run yet") },
} as const;

function JobRow({ job: { name, summary, status, lastSuccessAt, lastError } }: { job: JobStatusView }) {
  const t = useT();
  return (
    <li className="flex items-start gap-3 px-3 py-2.5">
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="font-medium">{summary}</p>
        <p className="text-muted">
          <code>{name}</code> ·{" "}
          {t.rich("Last success: {time}", { time: lastSuccessAt ? <Time at={lastSuccessAt} /> : t("Never") })}
        </p>
        {lastError && (
          <p className={status === "failing" ? "text-bad" : "text-muted"}>
            {t.rich("Last error ({time}): {error}", {
              time: <Time at={lastError.at} />,
              error: lastError.message,
            })}
          </p>
        )}
      </div>
      <Badge tone={JOB_BADGES[status].tone}>{t(JOB_BADGES[status].label)}</Badge>
    </li>
  );
}
