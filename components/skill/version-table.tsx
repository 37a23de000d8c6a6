import Link from "next/link";

import { ActionButton } from "@/components/ui/action-button";
import { CopyId } from "@/components/ui/copy";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { SkillDetail } from "@/lib/registry/get-skill";
import type { releaseVersion } from "@/lib/registry/release-version";
import type { yankVersion } from "@/lib/registry/yank-version";
import type { Action } from "@/lib/web/act";
import { withQuery } from "@/lib/web/search-params";

import { RiskBadge, VersionBadge } from "./badges";
import { YankDialog } from "./yank-dialog";

interface Props {
  skill: SkillDetail;
  /** Absent for those who may not release. */
  controls?: { release: Action<typeof releaseVersion>; yank: Action<typeof yankVersion> };
}

export function VersionTable({ skill, controls }: Props) {
  return (
    <Table
      rows={skill.versions}
      rowKey={(row) => row.version}
      columns={[
        {
          heading: "Version",
          cell: ({ version }) => (
            <Link href={withQuery(`/skills/${skill.id}`, { version })} className="font-mono text-xs link">
              {version}
            </Link>
          ),
        },
        { heading: "Status", cell: (row) => <VersionBadge status={row.status} /> },
        { heading: "Risk", secondary: true, cell: (row) => <RiskBadge risk={row.risk} /> },
        {
          heading: "Published",
          grows: true,
          cell: (row) => (
            <>
              <Time at={row.publishedAt} /> {row.publisher ? `by ${row.publisher}` : "with Skillyard"}
              {row.reviewer && `, reviewed by ${row.reviewer}`}
              {row.reason && <p className="text-xs text-muted">“{row.reason}”</p>}
            </>
          ),
        },
        {
          heading: "Digest",
          secondary: true,
          cell: (row) => <CopyId id={row.digest}>{row.digest.slice(7, 19)}</CopyId>,
        },
        {
          heading: "Actions",
          hideHeading: true,
          cell: ({ version, status }) =>
            controls && (
              <div className="flex flex-wrap justify-end gap-2 sm:flex-nowrap">
                {(status === "held" || status === "superseded") && (
                  <ActionButton small action={controls.release} input={{ skill: skill.id, version }}>
                    Make live
                  </ActionButton>
                )}
                {status !== "yanked" && status !== "rejected" && (
                  <YankDialog skill={skill.id} version={version} yank={controls.yank} />
                )}
              </div>
            ),
        },
      ]}
    />
  );
}
