import { useT } from "#use-t";
import { getT } from "@/components/language/get-t";
import { ButtonLink, DisabledButton } from "@/components/ui/button";
import { Empty, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { type EvaluationPlan, getEvaluationPlan } from "@/lib/features/evaluations/get-evaluation-plan";
import { listEvaluations } from "@/lib/features/evaluations/list-evaluations";
import type { EvaluationView } from "@/lib/features/evaluations/shared/evaluation-view";
import type { SubjectReference } from "@/lib/features/tryouts/shared/subject";
import { load, loadIfVisible } from "@/lib/surfaces/web/load";
import type { Query } from "@/lib/surfaces/web/search-params";

import { CaseList } from "./case-list";
import { EvaluationResult } from "./evaluation-result";
import { formatScore, sideLabel } from "./labels";
import { StartForm } from "./start-form";
import { EvaluationStatus, VerdictBadge } from "./verdict";

interface Props {
  subject: SubjectReference;
  /** The page's address, for paging. */
  path: string;
  query: Query;
}

export async function EvaluatePanel({ subject, path, query }: Props) {
  const t = await getT();
  const plan = await loadIfVisible(getEvaluationPlan, subject);
  if (!plan)
    return (
      <Empty title={t("Evaluations aren't available to you")}>
        {t("Evaluations are shown to people who can run this skill and read its files.")}
      </Empty>
    );
  const history = await load(listEvaluations, { ...subject, cursor: query.cursor });
  const [current] = (await load(listEvaluations, { ...subject, current: true, limit: 1 })).items;
  const shown = current ?? (query.cursor ? undefined : history.items[0]);
  return (
    <div className="space-y-6">
      {current?.status !== "running" && <Start subject={subject} plan={plan} />}
      {shown && (
        <Section title={t("Latest evaluation")} aside={<AnswersLink evaluation={shown} />}>
          <EvaluationResult evaluation={shown} />
        </Section>
      )}
      <CaseList subject={subject} plan={plan} />
      {history.items.some(({ id }) => id !== shown?.id) && (
        <Section title={t("All evaluations")}>
          <History evaluations={history.items} />
          <Pager path={path} query={query} nextCursor={history.nextCursor} />
        </Section>
      )}
    </div>
  );
}

export function AnswersLink({ evaluation: { id, done } }: { evaluation: EvaluationView }) {
  const t = useT();
  return (
    done > 0 && (
      <span className="text-ink">
        <ButtonLink small href={`/evaluations/${id}`}>
          {t("Compare answers")}
        </ButtonLink>
      </span>
    )
  );
}

function Start({ subject, plan }: { subject: SubjectReference; plan: EvaluationPlan }) {
  const t = useT();
  const { model, obstacle, liveVersion, scriptsRefused, callsPerRepeat } = plan;
  return (
    <div className="space-y-3">
      <p className="max-w-3xl text-muted">
        {liveVersion
          ? t(
              "Find out whether this is an improvement. The model answers each case with it, with live version {version} and with no skill.",
              { version: liveVersion },
            )
          : t(
              "Find out whether this skill helps. The model answers each case with the skill and without it.",
            )}
      </p>
      {!model ? (
        <Notice title={t("Evaluations need a chat model")}>
          {t(
            "An admin can set SKILLYARD_CHAT_MODEL, with OPENAI_API_KEY or OPENAI_BASE_URL, and restart Skillyard. You can write cases until then.",
          )}
        </Notice>
      ) : obstacle ? (
        <DisabledButton reason={obstacle}>{t("Start evaluation")}</DisabledButton>
      ) : (
        <StartForm {...{ subject, callsPerRepeat, model }} />
      )}
      {model && scriptsRefused && (
        <Notice tone="warn" title={t("The skill's scripts won't run, which may lower its pass rate")}>
          {scriptsRefused}
        </Notice>
      )}
    </div>
  );
}

function History({ evaluations }: { evaluations: EvaluationView[] }) {
  const t = useT();
  const hrefOf = ({ id }: EvaluationView) => `/evaluations/${id}`;
  return (
    <Table
      rows={evaluations}
      rowKey={({ id }) => id}
      rowHref={hrefOf}
      columns={[
        {
          heading: t("Evaluated"),
          cell: (row) => <TextLink href={hrefOf(row)}>{sideLabel(t, row, "candidate")}</TextLink>,
        },
        {
          heading: t("Pass rate"),
          numeric: true,
          cell({ status, sides }) {
            const { passRate } = sides.at(-1)!;
            return status === "completed" && passRate && formatScore(t, passRate.value);
          },
        },
        {
          heading: t("Result"),
          cell: ({ status, comparisons }) =>
            status === "completed" ? (
              <VerdictBadge difference={comparisons[0]!.difference} />
            ) : (
              <EvaluationStatus status={status} />
            ),
        },
        {
          heading: t("Compared with"),
          secondary: true,
          grows: true,
          cell: (row) => sideLabel(t, row, row.comparisons[0]!.against),
        },
        { heading: t("Started by"), secondary: true, cell: ({ requester }) => requester.name },
        { heading: t("Started"), secondary: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
      ]}
    />
  );
}
