import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import type { Expectation } from "@/lib/engine/evaluation/cases";
import type { AnswerView } from "@/lib/features/evaluations/get-evaluation-answers";
import { STOP_REASONS } from "@/lib/features/tryouts/shared/stop-reasons";

import { ExpectationText } from "./expectation-text";
import { formatScore } from "./labels";

type Content = NonNullable<AnswerView["content"]>;

/** Its three parts are rows of the parent's grid, so that the sides' expectations line up. */
export function AnswerCard({
  title,
  answer,
  expectations,
}: {
  title: string;
  answer: AnswerView;
  expectations: Expectation[];
}) {
  const t = useT();
  const { score, inputTokens, outputTokens, content } = answer;
  return (
    <article className="row-span-3 grid min-w-0 grid-cols-1 grid-rows-subgrid gap-0 overflow-hidden rounded-lg border">
      <header className="flex flex-wrap items-baseline gap-x-2 bg-panel px-3 py-2">
        <h3 className="mr-auto font-medium">{title}</h3>
        <span className="text-xs text-muted">
          {t("{count, number} tokens", { count: inputTokens + outputTokens })}
        </span>
        <span className="font-semibold tabular-nums">
          {score === null ? t("No score") : formatScore(t, score)}
        </span>
      </header>
      <div className="space-y-2 border-t px-3 py-2.5">
        {content ? (
          <Answer {...content} />
        ) : (
          <p className="text-muted">{t("This answer was deleted under the retention settings.")}</p>
        )}
      </div>
      <ul className="space-y-2.5 border-t px-3 py-2.5 empty:hidden">
        {content?.judgements.map(({ passed, reason }, at) => (
          <li key={at} className="flex items-start gap-2">
            <span className="min-w-16 shrink-0">
              <Badge tone={passed === null ? "warn" : passed ? "good" : "bad"}>
                {passed === null ? t("Not judged") : passed ? t("Met") : t("Not met")}
              </Badge>
            </span>
            <div className="min-w-0">
              <ExpectationText expectation={expectations[at]!} />
              {reason && <p className="text-xs wrap-anywhere text-muted">{revealHidden(reason)}</p>}
            </div>
          </li>
        ))}
      </ul>
    </article>
  );
}

/** As plain text, which is what the assertions read. */
function Answer({ answer, steps, stoppedBy, error }: Content) {
  const t = useT();
  const calls = steps.filter((step) => step.kind === "tool");
  return (
    <>
      {calls.length > 0 && (
        <details className="text-xs text-muted">
          <summary className="cursor-pointer">
            {t("{count, plural, one {# step} other {# steps}}", { count: calls.length })}
          </summary>
          <ol className="mt-1.5 space-y-2 font-mono wrap-anywhere whitespace-pre-wrap">
            {calls.map(({ tool, input, output, error: failure }, at) => (
              <li key={at}>
                <p className="text-ink">{revealHidden(`${tool} ${input}`)}</p>
                <p className="line-clamp-6">{revealHidden(failure ?? output ?? "")}</p>
              </li>
            ))}
          </ol>
        </details>
      )}
      <p className="wrap-anywhere whitespace-pre-wrap empty:hidden">{revealHidden(answer)}</p>
      {(error ?? stoppedBy) && <Notice tone="warn">{error ?? t(STOP_REASONS[stoppedBy!])}</Notice>}
    </>
  );
}
