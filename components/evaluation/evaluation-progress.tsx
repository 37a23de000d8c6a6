"use client";

import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";

import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import type { EvaluationView } from "@/lib/features/evaluations/shared/evaluation-view";
import { cancelEvaluationAction } from "@/lib/surfaces/web/actions";

const POLL_MS = 1500;

/** Follows a running evaluation, and refreshes the page when it ends. */
export function EvaluationProgress({
  id,
  done: rendered,
  total,
  mayCancel,
}: Pick<EvaluationView, "id" | "done" | "total" | "mayCancel">) {
  const [t, router] = [useT(), useRouter()];
  const [polled, setPolled] = useState(0);
  const done = Math.max(rendered, polled);
  useEffect(() => {
    const poll = async () => {
      const answer = document.hidden
        ? null
        : await callApi<EvaluationView>(`/evaluations/${id}`).catch(() => null);
      if (answer?.ok) setPolled(answer.value.done);
      const isRefused = answer && !answer.ok && ["forbidden", "not_found"].includes(answer.problem.code);
      if (isRefused) clearInterval(timer);
      if (isRefused || (answer?.ok && answer.value.status !== "running")) router.refresh();
    };
    const timer = setInterval(() => void poll(), POLL_MS);
    return () => clearInterval(timer);
  }, [id, router]);
  return (
    <div className="flex items-center gap-4 rounded-lg border px-3.5 py-3">
      <div className="min-w-0 flex-1 space-y-1.5">
        <p className="font-medium">
          {t("Evaluating: {done, number} of {total, number} answers", { done, total })}
        </p>
        <progress
          aria-label={t("Evaluation")}
          value={done}
          max={total}
          className="block h-1.5 w-full overflow-hidden rounded-full bg-line [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
        />
        <p className="text-xs text-muted">
          {t("You can leave this page. The evaluation continues in the background.")}
        </p>
      </div>
      {mayCancel && (
        <ActionButton small action={cancelEvaluationAction} input={{ id }}>
          {t("Cancel evaluation")}
        </ActionButton>
      )}
    </div>
  );
}
