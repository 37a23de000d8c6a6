"use client";

import { useEffect, useState } from "react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import type { RoutingStatus } from "@/lib/features/routing/local-model/get-routing-status";
import { setLocalModelAction } from "@/lib/surfaces/web/actions";

const POLL_MS = 1500;

/** Follows the status while the model is being downloaded, or skills are being indexed. */
export function useRoutingStatus(rendered: RoutingStatus): RoutingStatus {
  const [polled, setPolled] = useState<{ after: RoutingStatus; status: RoutingStatus }>();
  const status = polled?.after === rendered ? polled.status : rendered;
  const isSettled = status.stage === "off" || status.stage === "ready";
  useEffect(() => {
    if (isSettled) return undefined;
    const poll = async () => {
      const answer = document.hidden
        ? null
        : await callApi<RoutingStatus>("/routing/status").catch(() => null);
      if (answer?.ok) setPolled({ after: rendered, status: answer.value });
    };
    const timer = setInterval(() => void poll(), POLL_MS);
    return () => clearInterval(timer);
  }, [isSettled, rendered]);
  return status;
}

function describe(t: T, { stage, model, embedded, total, download, error }: RoutingStatus): string {
  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  switch (stage) {
    case "off":
      return t(
        "Finds skills that are worded differently or in another language. Downloads a model of about 340 MB, which runs on this server.",
      );
    case "download":
      return download?.totalBytes
        ? t("Downloading the model: {done, number} of {total, number} MB", {
            done: megabytes(download.bytes),
            total: megabytes(download.totalBytes),
          })
        : t("Downloading the model…");
    case "convert":
      return t("Preparing the model…");
    case "runtime":
      return t("Downloading the model's runtime…");
    case "failed":
      return t(
        "Requests are routed by keywords until the model is installed. Skillyard will retry. {error}",
        {
          error: error ?? "",
        },
      );
    case "indexing":
      return t("Indexing skills: {embedded, number} of {total, number}", { embedded, total });
    case "ready":
      return t("On, with the model {model}.", { model: model ?? "" });
  }
}

export function ModelProgress({ status }: { status: RoutingStatus }) {
  const t = useT();
  const { stage, download, embedded, total } = status;
  const downloaded = download?.totalBytes ? download.bytes / download.totalBytes : undefined;
  return (
    <>
      <span className={stage === "failed" ? "wrap-anywhere text-bad" : "wrap-anywhere text-muted"}>
        {describe(t, status)}
      </span>
      {!["off", "ready", "failed"].includes(stage) && (
        <progress
          aria-label={t("Semantic routing")}
          value={stage === "indexing" ? embedded / total : downloaded}
          className="mt-1.5 block h-1.5 w-full max-w-xs overflow-hidden rounded-full bg-line indeterminate:animate-pulse [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
        />
      )}
    </>
  );
}

export function ModelSwitch({ status }: { status: RoutingStatus }) {
  const t = useT();
  const isOff = status.stage === "off";
  if (status.isSetByEnvironment) return null;
  return (
    <ActionButton small action={setLocalModelAction} input={{ enabled: isOff }}>
      {isOff ? t("Turn on") : t("Turn off")}
    </ActionButton>
  );
}

/** For admins. */
export function SemanticRouting({ status: rendered }: { status: RoutingStatus }) {
  const [t, status] = [useT(), useRoutingStatus(rendered)];
  return (
    <div className="flex items-start gap-3 rounded-lg border border-line px-3 py-2.5">
      <p className="min-w-0 flex-1">
        <span className="mr-2 font-medium max-sm:block">{t("Semantic routing")}</span>{" "}
        <ModelProgress status={status} />
      </p>
      <ModelSwitch status={status} />
    </div>
  );
}
