"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import type { EvaluationPlan } from "@/lib/features/evaluations/get-evaluation-plan";
import type { SubjectReference } from "@/lib/features/tryouts/shared/subject";
import { startEvaluationAction } from "@/lib/surfaces/web/actions";

const REPEATS = [1, 2, 3, 5, 10];

type Props = Pick<EvaluationPlan, "callsPerRepeat" | "model"> & { subject: SubjectReference };

export function StartForm({ subject, callsPerRepeat, model }: Props) {
  const t = useT();
  const [repeats, setRepeats] = useState(3);
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <label className="flex items-center gap-2 whitespace-nowrap">
        {t("Answers per case")}
        <select
          className="control"
          value={repeats}
          onChange={({ target }) => setRepeats(Number(target.value))}
        >
          {REPEATS.map((count) => (
            <option key={count}>{count}</option>
          ))}
        </select>
      </label>
      <ActionButton variant="primary" action={startEvaluationAction} input={{ ...subject, repeats }}>
        {t("Start evaluation")}
      </ActionButton>
      <output className="text-xs wrap-anywhere text-muted">
        {t(
          "{least, plural, one {# call} other {# calls}} to {model}. Each file that it reads or script that it runs adds one, up to {most, number} in all.",
          { least: callsPerRepeat.least * repeats, most: callsPerRepeat.most * repeats, model: model! },
        )}
      </output>
    </div>
  );
}
