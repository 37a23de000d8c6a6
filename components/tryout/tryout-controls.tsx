"use client";

import { LoaderCircle } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";

import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { TryoutProgress } from "@/lib/features/tryouts/get-tryout-progress";
import { cancelTryoutAction, deleteTryoutAction } from "@/lib/surfaces/web/actions";

const POLL_MS = 1000;

/** Shown while the model works. It refreshes the page whenever there is a new step. */
export function FollowTryout({ id, rendered }: { id: string; rendered: TryoutProgress }) {
  const [t, router] = [useT(), useRouter()];
  const [isRefreshing, startRefresh] = useTransition();
  const { status, revision, hasWorker } = rendered;
  useEffect(() => {
    if (isRefreshing) return undefined;
    const poll = async () => {
      const answer = document.hidden
        ? null
        : await callApi<TryoutProgress>(`/tryouts/${id}/progress`).catch(() => null);
      const hasChanged = answer?.ok
        ? answer.value.revision !== revision || answer.value.hasWorker !== hasWorker
        : answer?.problem.code === "not_found" || answer?.problem.code === "unauthenticated";
      if (hasChanged) startRefresh(() => router.refresh());
    };
    const timer = setInterval(() => void poll(), POLL_MS);
    return () => clearInterval(timer);
  }, [id, revision, hasWorker, isRefreshing, router]);

  return (
    <div className="space-y-3">
      {!hasWorker && (
        <Notice
          tone="warn"
          title={t("No worker is running, so this message can't be answered yet. Ask an admin to start one.")}
        />
      )}
      <div className="flex items-center justify-between gap-3 px-3.5">
        <output className="flex items-center gap-2 text-muted">
          <LoaderCircle aria-hidden className="size-4 animate-spin" />
          {status === "queued" || !hasWorker ? t("Waiting for a worker…") : t("The model is working…")}
        </output>
        <ActionButton small action={cancelTryoutAction} input={{ id }}>
          {t("Stop answer")}
        </ActionButton>
      </div>
    </div>
  );
}

export function DeleteTryout({ id, thenOpen }: { id: string; thenOpen: string }) {
  const [t, router] = [useT(), useRouter()];
  return (
    <FormDialog
      trigger={t("Delete try")}
      title={t("Delete this try?")}
      description={t("Its messages and files will be deleted. Its dry runs stay under Runs.")}
      submit={t("Delete try")}
      look={{ small: true, variant: "quiet" }}
      variant="danger"
      action={deleteTryoutAction}
      toInput={() => ({ id })}
      onDone={() => router.replace(thenOpen)}
    />
  );
}
