import { compact } from "es-toolkit";

import { describeApprovers } from "@/lib/features/approvals/shared/describe-policy-state";
import type { DryRunResult } from "@/lib/features/runs/execution/dry-run";
import { isAskingAgain } from "@/lib/features/runs/shared/paused-run";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { stringifyJson } from "@/lib/platform/json/json";

import { findServer } from "./credentials";

export function describeRun(ended: DryRunResult | RunView): string {
  const { status, result, error, effects, refusedCalls } = ended;
  const page = "id" in ended && `${findServer().url}/runs/${ended.id}`;
  return compact([
    ended.notice,
    page && status === "waiting_approval" && (describePause(ended, page) ?? `Waiting for approval: ${page}`),
    page && describeApprovers(ended),
    ...effects.map(describeEffect),
    ...refusedCalls.map((call) => `Refused ${describeCall(call)}. ${call.reason}`),
    ...ended.artifacts.map(
      (file) => `Artifact ${file.name}: ${"url" in file ? findServer().url + file.url : file.path}`,
    ),
    result?.content,
    result && !["null", "{}"].includes(stringifyJson(result.data)) && stringifyJson(result.data, 2),
    error ? `${status} (${error.code}): ${error.message} ${error.advice}` : null,
  ]).join("\n");
}

export function describePause(paused: RunView, page: string): string | null {
  if (!isAskingAgain(paused)) return null;
  return `The run paused and needs approval again (request ${paused.approval?.preview.round}). An effect that differs from what was approved was not sent: ${page}`;
}

const OUTCOMES = {
  delivered: "Delivered",
  partial: "Partly delivered",
  failed: "Failed",
  unknown: "Outcome unknown",
};

function describeEffect(effect: (DryRunResult | RunView)["effects"][number]): string {
  if (!("outcome" in effect) || !effect.outcome) return `Would perform ${describeCall(effect)}`;
  return [
    `${OUTCOMES[effect.outcome]}: ${describeCall(effect)}`,
    ...(effect.error ? [effect.error] : []),
    ...effect.recipients.filter(({ error }) => error).map(({ address, error }) => `${address}: ${error}`),
  ].join("\n  ");
}

function describeCall(call: DryRunResult["refusedCalls" | "effects"][number]): string {
  return `${call.capability} to ${call.target}${call.action ? `: ${call.action}` : ""}`;
}
