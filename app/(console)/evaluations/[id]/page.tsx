import { uniq } from "es-toolkit";

import { AnswerCard } from "@/components/evaluation/answer-card";
import { EvaluationResult } from "@/components/evaluation/evaluation-result";
import { caseTitle, formatScore, sideLabel } from "@/components/evaluation/labels";
import { EvaluationStatus } from "@/components/evaluation/verdict";
import { getT, pageTitle } from "@/components/language/get-t";
import { revealHidden } from "@/components/ui/format";
import { Empty, Page, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { LongText } from "@/components/ui/long-text";
import { SubTabs } from "@/components/ui/sub-tabs";
import { Table } from "@/components/ui/table";
import { getEvaluation } from "@/lib/features/evaluations/get-evaluation";
import { getEvaluationAnswers } from "@/lib/features/evaluations/get-evaluation-answers";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Evaluation"));

interface Props {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}

export default async function EvaluationPage({ params, searchParams }: Props) {
  const [t, { id }, query] = await Promise.all([getT(), params, readQuery(searchParams)]);
  const evaluation = await load(getEvaluation, { id });
  const { skill, version, draft, status, sides, caseCount } = evaluation;
  // The address counts from 1, as the page does.
  const caseIndex = Math.min(Math.max(Number.parseInt(query.case ?? "") || 1, 1), caseCount) - 1;
  const { cases, answers } = await load(getEvaluationAnswers, { id, case: caseIndex });
  const { prompt, expectations } = cases[caseIndex]!;
  const repeats = uniq(answers.map((answer) => answer.repeat));
  const repeat = repeats.find((each) => String(each + 1) === query.answer) ?? 0;
  const hrefOfCase = (at: number) => `/evaluations/${id}?case=${at + 1}`;

  const parent = version
    ? { label: skill!, href: skillPageUrl(skill!, "evaluations", { version }) }
    : { label: t("Draft"), href: `/drafts/${draft}/evaluate` };
  return (
    <Page title={t("Evaluation")} parent={parent} status={<EvaluationStatus status={status} />}>
      <EvaluationResult evaluation={evaluation} />
      <Section title={t("Pass rate by case")}>
        <Table
          rows={cases.map((each, at) => ({ title: caseTitle(each), at }))}
          rowKey={({ at }) => String(at)}
          rowHref={({ at }) => `${hrefOfCase(at)}#answers`}
          columns={[
            {
              heading: t("Case"),
              grows: true,
              cell: ({ title, at }) => (
                <span className={at === caseIndex ? "line-clamp-2 font-semibold" : "line-clamp-2"}>
                  <TextLink href={`${hrefOfCase(at)}#answers`}>
                    {at + 1}. {revealHidden(title)}
                  </TextLink>
                </span>
              ),
            },
            ...sides.map(({ side, caseScores }) => ({
              heading: sideLabel(t, evaluation, side),
              numeric: true,
              secondary: side === "baseline" && sides.length > 2,
              cell: ({ at }: { at: number }) =>
                caseScores[at] === null ? t("No score") : formatScore(t, caseScores[at]!),
            })),
          ]}
        />
      </Section>
      <div id="answers" className="scroll-mt-16">
        <Section title={t("Answers to case {number}", { number: caseIndex + 1 })}>
          <div className="rounded-lg bg-panel px-3.5 py-2.5 wrap-anywhere whitespace-pre-wrap">
            <LongText text={revealHidden(prompt)} />
          </div>
          {repeats.length > 1 && (
            <SubTabs
              label={t("Answers")}
              tabs={repeats.map((each) => ({
                label: t("Answer {number}", { number: each + 1 }),
                href: `${hrefOfCase(caseIndex)}&answer=${each + 1}`,
                isCurrent: each === repeat,
              }))}
            />
          )}
          {answers.length === 0 && <Empty title={t("This case has no answers")} />}
          <div className="grid grid-cols-1 gap-3 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none">
            {answers
              .filter((answer) => answer.repeat === repeat)
              .map((answer) => (
                <AnswerCard
                  key={answer.side}
                  title={sideLabel(t, evaluation, answer.side)}
                  {...{ answer, expectations }}
                />
              ))}
          </div>
        </Section>
      </div>
    </Page>
  );
}
