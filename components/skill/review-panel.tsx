import type { ComponentProps, ReactNode } from "react";

import { useT } from "#use-t";
import { ApproverNote } from "@/components/people/approver-note";
import { FileChanges, PermissionChanges } from "@/components/release/diff";
import { DecisionForm } from "@/components/ui/decision-form";
import { revealHidden } from "@/components/ui/format";
import { Section, WithAside } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { DiffView } from "@/lib/features/registry/catalog/diff-versions";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import type { GateView } from "@/lib/platform/kernel/gate";
import { msg } from "@/lib/platform/messages/message";
import { reviewVersionAction } from "@/lib/surfaces/web/actions";

import { Findings } from "./findings";
import { Publication } from "./publication";

interface Props {
  skill: SkillDetail;
  gate: GateView;
  /** Null for a reader who may not see the files. */
  diff: DiffView | null;
  evaluation: ReactNode;
  hrefOfFile: ComponentProps<typeof Findings>["hrefOfFile"];
}

export function ReviewPanel({
  skill: { id, version, versions, findings, reviewReasons },
  gate,
  diff,
  evaluation,
  hrefOfFile,
}: Props) {
  const t = useT();
  const { publisher, proposer, commit, changelog } = versions.find((each) => each.version === version)!;
  const faults = findings.filter(({ severity }) => severity !== "advice");
  const aside = (
    <div className="lg:sticky lg:top-[calc(var(--banner)+1.5rem)]">
      <Section title={t(msg("review_decision", "Decision"))}>
        <p className="text-muted">
          <ApproverNote gate={gate} verb="review" skill={id} />
        </p>
        {!gate.obstacle && (
          <DecisionForm
            key={`${id}@${version}`}
            action={reviewVersionAction}
            subject={{ skill: id, version }}
            approveLabel={t("Approve version")}
          />
        )}
      </Section>
    </div>
  );
  return (
    <WithAside aside={aside}>
      <Notice tone="accent" title={t("Version {version} can't run until it is reviewed.", { version })}>
        <p>{reviewReasons.join(" ")}</p>
        <p>
          <Publication publisher={publisher} proposer={proposer} commit={commit} />
        </p>
      </Notice>
      {changelog && (
        <Section title={t("Changelog")} aside={t("Written by the author")}>
          <p className="wrap-anywhere whitespace-pre-wrap">{revealHidden(changelog)}</p>
        </Section>
      )}
      {diff && (
        <>
          <Section title={t("Permissions")}>
            <PermissionChanges diff={diff} />
          </Section>
          <Section title={t("Findings")} aside={t("Style advice is under Files → Findings")}>
            {faults.length > 0 ? (
              <Findings
                findings={faults}
                hrefOfFile={hrefOfFile}
                accepting={gate.obstacle ? undefined : { skill: id, version }}
              />
            ) : (
              <p className="text-muted">{t("No severe findings or warnings.")}</p>
            )}
          </Section>
          {evaluation}
          <Section title={diff.from ? t("Changes from {from}", { from: diff.from }) : t("Files (all new)")}>
            <FileChanges files={diff.files} />
          </Section>
        </>
      )}
    </WithAside>
  );
}
