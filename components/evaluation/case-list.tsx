import { useT } from "#use-t";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { revealHidden } from "@/components/ui/format";
import { Empty, List, Section } from "@/components/ui/layout";
import { LongText } from "@/components/ui/long-text";
import { Notice } from "@/components/ui/notice";
import type { EvaluationPlan } from "@/lib/features/evaluations/get-evaluation-plan";
import type { SubjectReference } from "@/lib/features/tryouts/shared/subject";
import { msg } from "@/lib/platform/messages/message";
import { deleteEvaluationCaseAction } from "@/lib/surfaces/web/actions";

import { CaseDialog } from "./case-dialog";
import { ExpectationText } from "./expectation-text";

export function CaseList({ subject, plan }: { subject: SubjectReference; plan: EvaluationPlan }) {
  const t = useT();
  const { cases, problems, mayAddCases } = plan;
  return (
    <Section
      title={t(msg("evaluation_cases", "Cases"))}
      aside={
        mayAddCases && (
          <span className="text-ink">
            <CaseDialog subject={subject} />
          </span>
        )
      }
    >
      {problems.length > 0 && (
        <Notice tone="warn" title={t("Some cases couldn't be read, and are left out")}>
          {problems.map(({ file, message }, at) => (
            <p key={at}>
              <span className="font-mono text-xs">{file}</span> {message}
            </p>
          ))}
        </Notice>
      )}
      {cases.length === 0 ? (
        <Empty title={t("No cases yet")}>
          {mayAddCases
            ? t(
                "Add five or more typical requests, each with what a good answer must do. Cases in the skill's evals/ folder appear here too.",
              )
            : t("A publisher can add cases here, or in the skill's evals/ folder.")}
        </Empty>
      ) : (
        <List>
          {cases.map(({ id, name, prompt, expectations, files, source, mayEdit }, at) => (
            <li key={id ?? at} className="flex items-start gap-3 px-3 py-2.5 max-sm:flex-col">
              <div className="min-w-0 flex-1 space-y-1.5">
                <div className="wrap-anywhere whitespace-pre-wrap">
                  <LongText text={revealHidden(prompt)} />
                </div>
                <ul className="list-disc space-y-1 pl-5 text-muted">
                  {expectations.map((expectation, index) => (
                    <li key={index}>
                      <ExpectationText expectation={expectation} />
                    </li>
                  ))}
                </ul>
                {source && (
                  <p className="font-mono text-xs wrap-anywhere text-muted">
                    {revealHidden([source, name, ...files].filter(Boolean).join(" · "))}
                  </p>
                )}
              </div>
              {id && mayEdit && (
                <div className="flex gap-2">
                  <CaseDialog subject={subject} saved={{ id, prompt, expectations }} />
                  <ConfirmDialog
                    trigger={t("Delete")}
                    title={t("Delete this case?")}
                    description={t("New evaluations won't run this case. Earlier results are kept.")}
                    submit={t("Delete case")}
                    action={deleteEvaluationCaseAction}
                    input={{ id }}
                  />
                </div>
              )}
            </li>
          ))}
        </List>
      )}
    </Section>
  );
}
