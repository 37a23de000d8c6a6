import { useT } from "#use-t";
import { formatHelped } from "@/components/feedback/format-helped";
import type { T } from "@/components/language/console-translator";
import { Section } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Notice } from "@/components/ui/notice";
import { type Column, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { MIN_SAMPLE } from "@/lib/features/insights/shared/significance";
import type { CanaryView } from "@/lib/features/registry/canaries/get-canary";
import { formatDuration, formatRate } from "@/lib/platform/messages/format";
import { msg } from "@/lib/platform/messages/message";

import { ReleaseButton } from "./release-button";
import { CanaryDialog } from "./release-dialogs";

interface Props {
  skill: string;
  comparison: CanaryView;
  /** False for a skill that only gives instructions, and so has loads and no calls. */
  runnable: boolean;
  mayRelease: boolean;
}

const callColumns = (t: T): Column<CanaryView["live"]>[] => [
  { heading: t("Calls"), numeric: true, cell: (row) => row.calls },
  { heading: t("Success rate"), numeric: true, cell: (row) => formatRate(t, row.successRate) },
  { heading: t("Median duration"), numeric: true, cell: (row) => formatDuration(t, row.p50Ms) },
  {
    heading: t("95th percentile"),
    numeric: true,
    secondary: true,
    cell: (row) => formatDuration(t, row.p95Ms),
  },
];

export function CanaryPanel({
  skill,
  comparison: { percent, startedAt, live, canary, worse },
  runnable,
  mayRelease,
}: Props) {
  const t = useT();
  const rows = [
    { ...live, role: t(msg("canary_role_live", "Live")), share: Number((100 - percent).toFixed(2)) },
    { ...canary, role: t("Canary"), share: percent },
  ];
  const expected = { live: live.version, canary: canary.version };
  const sampleOf = ({ calls, feedback }: CanaryView["live"]) => (runnable ? calls : feedback.answers);
  const isEarly = Math.min(sampleOf(live), sampleOf(canary)) < MIN_SAMPLE;
  return (
    <Section title={t("Canary")} aside={<>{t.rich("Started {time}", { time: <Time at={startedAt} /> })}</>}>
      {worse && (
        <Notice
          tone="bad"
          title={t("{version} is performing significantly worse.", { version: canary.version })}
        >
          {worse}
        </Notice>
      )}
      <Table
        rows={rows}
        rowKey={(row) => row.role}
        columns={[
          {
            heading: t("Version"),
            grows: true,
            cell: ({ role, version, share }) => (
              <>
                {role} <span className="font-mono text-xs">{version}</span>{" "}
                <span className="whitespace-nowrap text-muted">({share}%)</span>
              </>
            ),
          },
          { heading: t("Loads"), numeric: true, cell: (row) => row.loads },
          ...(runnable ? callColumns(t) : []),
          {
            heading: t("Found it helpful"),
            numeric: true,
            secondary: runnable,
            cell: (row) => formatHelped(t, row.feedback),
          },
        ]}
      />
      <div className="flex flex-wrap items-center gap-2">
        {mayRelease && (
          <>
            <ReleaseButton
              variant={worse ? "secondary" : "primary"}

              input={{ skill, version: canary.version, expected }}
            >
              {t("Promote {version}", { version: canary.version })}
            </ReleaseButton>
            <ReleaseButton
              variant={worse ? "primary" : "secondary"}

              input={{ skill, version: live.version, expected }}
            >
              {t("Roll back to {version}", { version: live.version })}
            </ReleaseButton>
            <CanaryDialog skill={skill} live={live.version} version={canary.version} percent={percent} />
          </>
        )}
        {!worse && (
          <p className="text-xs text-muted">
            {!isEarly
              ? t("The canary isn't performing significantly worse.")
              : runnable
                ? t("Not enough data yet. Each version needs {count} calls.", { count: MIN_SAMPLE })
                : t("Not enough data yet. Each version needs feedback from {count} people.", {
                    count: MIN_SAMPLE,
                  })}
          </p>
        )}
      </div>
      <LiveRefresh seconds={5} />
    </Section>
  );
}
