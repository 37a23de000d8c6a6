import type { ReactNode } from "react";

import { useT } from "#use-t";
import { RiskBadge } from "@/components/skill/badges";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { ApprovalView } from "@/lib/features/approvals/list-approvals";
import type { ReviewView } from "@/lib/features/registry/reviews/list-reviews";
import type { ScheduleView } from "@/lib/features/schedules/shared/schedule-view";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

import { OutdatedSummary } from "./outdated-summary";

interface RowProps {
  href: string;
  title: string;
  badge?: ReactNode;
  isCurrent?: boolean;
  children: ReactNode;
}

export function WaitingRow({ href, title, badge, isCurrent, children }: RowProps) {
  return (
    <li>
      <Link
        href={href}
        aria-current={isCurrent ? "true" : undefined}
        className="block space-y-0.5 px-3 py-2.5 wrap-anywhere -outline-offset-2 hover:bg-panel aria-[current]:bg-accent-soft"
      >
        <span className="flex items-start justify-between gap-2">
          <span className="line-clamp-2 font-medium">{title}</span>
          {badge}
        </span>
        <span className="block text-xs text-muted">{children}</span>
      </Link>
    </li>
  );
}

/** `query` is the approvals page's query, so that selecting a request keeps the filter and the paging. */
export function ApprovalRow({ approval, query = {} }: { approval: ApprovalView; query?: Query }) {
  const t = useT();
  const { id, skill, summary, requester, token, expiresAt, startedAt } = approval;
  const { approvalsGiven, approvalsNeeded, youApproved } = approval;
  return (
    <WaitingRow
      href={withQuery("/approvals", { ...query, run: id })}
      title={revealHidden(
        summary ||
          (approval.isSnippet ? t("Run a snippet with {skill}", { skill }) : t("Run {skill}", { skill })),
      )}
      // A run that waits has a start only if it paused.
      badge={
        startedAt ? (
          <Badge tone="warn">{t("Needs approval again")}</Badge>
        ) : (
          token && <Badge tone="accent">{t("Sent by a program")}</Badge>
        )
      }
      isCurrent={query.run === id}
    >
      {startedAt && summary && <OutdatedSummary />}
      <span className="block truncate">{skill}</span>
      {requester.name} · {t.rich("Expires {time}", { time: <Time at={expiresAt} /> })}
      {approvalsNeeded > 1 && (
        <span className="block font-medium text-ink">
          {t("{given} of {needed} approvals", { given: approvalsGiven, needed: approvalsNeeded })}
          {youApproved && ` · ${t("You approved")}`}
        </span>
      )}
    </WaitingRow>
  );
}

export function ScheduleRow({ schedule: { id, name, skill, owner, inWords } }: { schedule: ScheduleView }) {
  return (
    <WaitingRow href={`/schedules/${id}`} title={revealHidden(name)}>
      <span className="block truncate">{skill}</span>
      {owner.name} · {inWords}
    </WaitingRow>
  );
}

export function ReviewRow({
  review: { skill, version, risk, publisher, publishedAt },
}: {
  review: ReviewView;
}) {
  const t = useT();
  return (
    <WaitingRow
      href={withQuery(`/skills/${skill}`, { version })}
      title={`${skill}@${version}`}
      badge={<RiskBadge risk={risk} />}
    >
      {t.rich("Published by {publisher} {time} · Pending review", {
        publisher,
        time: <Time at={publishedAt} />,
      })}
    </WaitingRow>
  );
}
