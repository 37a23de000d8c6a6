import { sumBy } from "es-toolkit";

import { useT } from "#use-t";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { EvaluationView } from "@/lib/features/evaluations/shared/evaluation-view";
import { type Estimate, MIN_CASES } from "@/lib/features/evaluations/shared/statistics";

import { EvaluationProgress } from "./evaluation-progress";
import { formatScore, sideLabel } from "./labels";
import { VerdictBadge } from "./verdict";

/** Shows no verdict until the end, since one that is watched until it looks clear is often wrong. */
export function EvaluationResult({ evaluation }: { evaluation: EvaluationView }) {
  const t = useT();
  const { id, status, reason, outdated, version, done, total, sides, mayCancel, caseCount, repeats } =
    evaluation;
  const unscored = sumBy(sides, (side) => side.unscored);
  return (
    <div className="space-y-3">
      {outdated && (
        <Notice tone="warn" title={version ? t("Result for another version") : t("Outdated")}>
          {version
            ? t("This evaluation ran on version {version}, which has different files.", { version })
            : t("The draft was edited after this evaluation started.")}
        </Notice>
      )}
      {status === "running" && <EvaluationProgress key={id} {...{ id, done, total, mayCancel }} />}
      {reason && (
        <Notice
          tone="warn"
          title={t("Stopped after {done, number} of {total, number} answers", { done, total })}
        >
          {reason}
        </Notice>
      )}
      {status !== "running" && done > unscored && (
        <div className="overflow-hidden rounded-lg border">
          <Comparisons evaluation={evaluation} />
          <PassRates evaluation={evaluation} />
        </div>
      )}
      {unscored > 0 && status !== "running" && (
        <Notice>
          {t(
            "{count, plural, one {# answer is} other {# answers are}} left out, because the model or the judge failed. That doesn't count against the skill.",
            { count: unscored },
          )}
        </Notice>
      )}
      <p className="text-xs wrap-anywhere text-muted">
        {t.rich(
          "{cases, plural, one {# case} other {# cases}}, {repeats, plural, one {# answer} other {# answers}} each. Model: {model}. Started by {name} {time}.",
          {
            cases: caseCount,
            repeats,
            model: evaluation.model,
            name: evaluation.requester.name,
            time: <Time at={evaluation.createdAt} />,
          },
        )}
      </p>
    </div>
  );
}

function Comparisons({ evaluation: { comparisons, liveVersion } }: { evaluation: EvaluationView }) {
  const t = useT();
  const points = (share: number) =>
    `${share >= 0.005 ? "+" : share < -0.005 ? "−" : ""}${Math.abs(Math.round(share * 100))}`;
  return (
    <ul className="divide-y">
      {comparisons.map(({ against, difference }) => (
        <li key={against} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3.5 py-2.5">
          <span className="font-medium">
            {against === "live"
              ? t("Compared with live version {version}", { version: liveVersion! })
              : t("Compared with no skill")}
          </span>
          <VerdictBadge difference={difference} />
          {difference && (
            <span className="text-muted">
              {difference.cases < MIN_CASES
                ? t("It takes at least {min} cases to show a difference.", { min: MIN_CASES })
                : t("{value} points, likely between {low} and {high}", {
                    value: points(difference.value),
                    low: points(difference.low),
                    high: points(difference.high),
                  })}
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

function PassRates({ evaluation }: { evaluation: EvaluationView }) {
  const t = useT();
  const { modelJudged, assertions } = evaluation.expectations;
  return (
    <div className="space-y-3 border-t bg-panel px-3.5 py-3">
      <dl className="grid gap-x-8 gap-y-4 sm:auto-cols-fr sm:grid-flow-col">
        {evaluation.sides.map(({ side, passRate, tokensPerAnswer }) => (
          <div key={side} className="space-y-1">
            <dt className="text-muted">{sideLabel(t, evaluation, side)}</dt>
            <dd className="text-xl font-semibold tabular-nums">
              {passRate ? formatScore(t, passRate.value) : t("No score")}
            </dd>
            {passRate && (
              <dd className="space-y-1 text-xs text-muted">
                <Interval {...passRate} />
                <p>
                  {t("Likely {low, number, percent} to {high, number, percent}", {
                    low: passRate.low,
                    high: passRate.high,
                  })}
                </p>
                <p>{t("{count, number} tokens per answer", { count: tokensPerAnswer! })}</p>
              </dd>
            )}
          </div>
        ))}
      </dl>
      <p className="text-xs text-muted">
        {t(
          "The pass rate is the share of expectations met. Ranges are 95% intervals, and more cases narrow them. Verdicts compare case by case, so they can be clear where ranges overlap.",
        )}
      </p>
      <p className="text-xs text-muted">
        {modelJudged > 0
          ? t(
              "The model judged {count, number} of {total, plural, one {# expectation} other {# expectations}}, and can be wrong.",
              {
                count: modelJudged,
                total: modelJudged + assertions,
              },
            )
          : t("Every expectation is an assertion, so no model judged the answers.")}
      </p>
    </div>
  );
}

function Interval({ value, low, high }: Estimate) {
  const at = (share: number) => `${share * 100}%`;
  return (
    <svg aria-hidden className="mb-1.5 h-2.5 w-full overflow-visible">
      <rect y="3" width="100%" height="4" rx="2" className="fill-line" />
      <rect y="3" x={at(low)} width={at(high - low)} height="4" rx="2" className="fill-accent/40" />
      <circle cx={at(value)} cy="5" r="4.5" className="fill-accent" />
    </svg>
  );
}
