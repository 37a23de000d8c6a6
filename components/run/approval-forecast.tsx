import { useMemo } from "react";
import type { z } from "zod";

import { useT } from "#use-t";
import { ApproverNote } from "@/components/people/approver-note";
import { VerdictNotice } from "@/components/policy/verdict-notice";
import { Notice } from "@/components/ui/notice";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import type { getStartOptions } from "@/lib/features/runs/get-start-options";
import { type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import { getStartOptionsAction } from "@/lib/surfaces/web/actions";

export type StartOptions = z.output<typeof getStartOptions.output>;

/** A longer input, such as one with a file, is not sent each time that typing pauses. */
const MAX_FORECAST_LENGTH = 100_000;

/** The start options for what has been typed. The server is asked again only if a rule reads the input. */
export function useForecast(skill: string, initial: StartOptions, typed: JsonObject | null) {
  const readsInput = initial.verdict?.dependsOn === "input";
  const input = useMemo(() => (readsInput && typed ? stringifyJson(typed) : null), [readsInput, typed]);
  const isTooLarge = input !== null && input.length > MAX_FORECAST_LENGTH;
  const request = input === null || isTooLarge ? null : { skill, input };
  const { outcome, isStale } = useDebouncedQuery(getStartOptionsAction, request, 300);
  const options = request && outcome?.ok ? outcome.value : initial;
  return { options, isStale: request !== null && isStale, isTooLarge };
}

/** Tells a requester whether the run will be allowed or denied, or who must approve. */
export function ApprovalForecast({
  skill,
  options,
  isStale,
  isTooLarge,
}: ReturnType<typeof useForecast> & { skill: string }) {
  const t = useT();
  const { verdict, gate, hasGatedSteps } = options;
  return (
    <div aria-live="polite" aria-busy={isStale} className="space-y-2 empty:hidden aria-busy:grayscale">
      {isTooLarge && (
        <Notice
          title={t(
            "This input is too large to check in advance. The approval policy will be applied when you start the run.",
          )}
        />
      )}
      {!isTooLarge && verdict && verdict.outcome !== "none" && (
        <VerdictNotice verdict={verdict}>
          {gate && (
            <p>
              <ApproverNote gate={gate} verb="approve" skill={skill} rule={verdict.rule} />
            </p>
          )}
        </VerdictNotice>
      )}
      {hasGatedSteps && (
        <Notice tone="warn" title={t("This chain has a high-risk step and will pause there for approval.")} />
      )}
    </div>
  );
}
