import { useT } from "#use-t";
import { RiskBadge, VersionBadge } from "@/components/skill/badges";
import { Publication } from "@/components/skill/publication";
import { Badge } from "@/components/ui/badge";
import { CopyId } from "@/components/ui/copy";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Pager, pageOfList } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

import { ReleaseButton } from "./release-button";
import { CanaryDialog, LabelDialog, MinimumDialog } from "./release-dialogs";
import { YankDialog } from "./yank-dialog";

interface Props {
  skill: SkillDetail;
  mayRelease: boolean;
  query: Query;
}

const PAGE_VERSIONS = 15;

type Row = SkillDetail["versions"][number];

export function VersionTable({
  skill: { id: skill, versions, canary, rollbackTo, minimumVersion },
  mayRelease,
  query,
}: Props) {
  const t = useT();
  const page = pageOfList(versions, query.versions, PAGE_VERSIONS);
  const live = versions.find((row) => row.status === "live")?.version;
  const expected = { live: live ?? null, canary: canary?.version ?? null };
  const usable = versions
    .filter(({ status }) => !["in_review", "rejected", "yanked", "withdrawn"].includes(status))
    .map((row) => row.version);
  const actionsFor = ({ version, status, belowMinimum }: Row) => {
    const isIdle = (status === "held" || status === "superseded") && !belowMinimum;
    return (
      mayRelease && (
        <div className="flex flex-col items-end gap-2 lg:flex-row lg:justify-end">
          {isIdle && live && !canary && <CanaryDialog skill={skill} live={live} version={version} />}
          {isIdle && (
            <ReleaseButton small input={{ skill, version, expected }}>
              {t("Make live")}
            </ReleaseButton>
          )}
          {!["yanked", "rejected", "withdrawn"].includes(status) && (
            <YankDialog skill={skill} version={version} />
          )}
        </div>
      )
    );
  };
  return (
    <Section
      title={t("Versions")}
      aside={minimumVersion && t("Minimum version: {version}", { version: minimumVersion })}
    >
      <Table
        rows={page.items}
        rowKey={(row) => row.version}
        columns={[
          { heading: t("Version"), grows: true, cell: (row) => <Summary skill={skill} row={row} /> },
          { heading: t("Risk"), secondary: true, cell: (row) => <RiskBadge risk={row.risk} /> },
          {
            heading: t("Digest"),
            secondary: true,
            cell: (row) => <CopyId id={row.digest}>{row.digest.slice(7, 19)}</CopyId>,
          },
        ]}
        actions={actionsFor}
      />
      <Pager
        path={`/skills/${skill}`}
        query={query}
        name="versions"
        nextCursor={page.nextCursor}
        label={t("Pages: {list}", { list: t("Versions") })}
      />
      {mayRelease && (
        <div className="flex flex-wrap gap-2">
          {rollbackTo && !canary && (
            <ReleaseButton input={{ skill, version: rollbackTo, expected }}>
              {t("Roll back to {version}", { version: rollbackTo })}
            </ReleaseButton>
          )}
          <LabelDialog skill={skill} versions={usable} />
          <MinimumDialog skill={skill} versions={usable} minimum={minimumVersion} />
        </div>
      )}
    </Section>
  );
}

function Summary({ skill, row }: { skill: string; row: Row }) {
  const t = useT();
  return (
    <div className="space-y-1">
      <div className="flex flex-wrap items-center gap-2">
        <Link
          href={withQuery(`/skills/${skill}`, { version: row.version })}
          className="font-mono text-xs link"
        >
          {row.version}
        </Link>
        <VersionBadge status={row.status} />
        {row.belowMinimum && <Badge tone="warn">{t("Below minimum version")}</Badge>}
        {row.labels.map((label) => (
          <span key={label} className="rounded border px-1.5 font-mono text-xs">
            @{label}
          </span>
        ))}
      </div>
      <div className="text-xs text-muted">
        <Time at={row.publishedAt} /> ·{" "}
        <Publication publisher={row.publisher} proposer={row.proposer} commit={row.commit} />
        {row.reviewer && ` · ${t("Reviewed by {reviewer}", { reviewer: row.reviewer })}`}
        {row.reason && ` · “${row.reason}”`}
      </div>
      {row.changelog && <p className="whitespace-pre-wrap">{revealHidden(row.changelog)}</p>}
    </div>
  );
}
