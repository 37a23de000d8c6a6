import type { ReactNode } from "react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { ApprovalProgress, countedApprovals } from "@/components/policy/approval-progress";
import { EarlierRules } from "@/components/policy/earlier-rules";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { LongText } from "@/components/ui/long-text";
import type { RunOptions } from "@/lib/features/runs/get-run-options";
import { isAskingAgain } from "@/lib/features/runs/shared/paused-run";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { type JsonObject, mapFields, stringifyJson } from "@/lib/platform/json/json";
import { type Message, phrase } from "@/lib/platform/messages/message";

import { ApprovedPackages } from "./approved-packages";
import { FileList } from "./file-list";
import { InputFields } from "./payload";
import { RecentDecisions } from "./recent-decisions";
import { ReviewGate } from "./review-gate";
import { RunDecision } from "./run-decision";
import { RunOutput } from "./run-output";
import { RunPreview } from "./run-preview";
import { SnippetCode } from "./snippet-code";
import { StartingWorkspace } from "./starting-workspace";
import { summarizeFiles } from "./summarize-files";

const MAX_FILES_AS_JSON = 3;

/** A run's input and preview, with the approval form if the user may decide. */
export function RequestDetails({
  run,
  options,
  children,
}: {
  run: RunView;
  options: RunOptions;
  /** Shown after the preview. */
  children?: ReactNode;
}) {
  const t = useT();
  const { id, approval } = run;
  // A policy that denies a run for its input makes no preview.
  const wasDeniedUnseen =
    approval?.decision === "reject" && !approval.decider && approval.preview.effects.length === 0;
  const mayDecide = options.gate?.obstacle === null;
  return (
    <ReviewGate key={id} digest={approval?.digest} mayDecide={mayDecide}>
      {/* The summary was written for the first request, so the difference comes before it. */}
      {approval && isAskingAgain(run) && (
        <>
          <RunPreview run={run} approval={approval} />
          <RunOutput run={run} />
        </>
      )}
      {approval?.summary && (
        <Section
          title={t("Summary")}
          aside={
            approval.preview.round
              ? t("Provided by the skill. May not reflect what changed.")
              : t("Provided by the skill")
          }
        >
          <div className="text-base wrap-anywhere">
            <LongText text={revealHidden(approval.summary)} />
          </div>
        </Section>
      )}
      {run.reason && (
        <Section
          title={t("Requester's reason")}
          aside={
            run.token
              ? t("Written by an agent or a program. Not verified.")
              : t("Written by the requester. Not verified.")
          }
        >
          <blockquote className="overflow-hidden border-l-2 border-edge pl-3 wrap-anywhere whitespace-pre-line">
            <LongText text={revealHidden(run.reason)} />
          </blockquote>
        </Section>
      )}
      {run.isSnippet ? (
        <SnippetCode run={run} />
      ) : (
        approval && !isAskingAgain(run) && !wasDeniedUnseen && <RunPreview run={run} approval={approval} />
      )}
      <ApprovalProgress run={run} />
      <EarlierRules run={run} />
      {children}
      {!run.isSnippet && <RunInput run={run} />}
      {approval && run.workspace && <StartingWorkspace runId={id} />}
      <ApprovedPackages packages={approval?.preview.packages} />
      {approval && run.status === "waiting_approval" && <RecentDecisions requester={run.requester} />}
      {approval && mayDecide && (
        <RunDecision
          id={id}
          digest={approval.digest}
          mayAllowEverything={!run.isSnippet && (approval.rule?.allowBeyondPreview ?? true)}
          isLast={countedApprovals(approval).length + 1 >= approval.approvalsNeeded}
          isOwn={options.isOwn}
          cannotApprove={options.cannotApprove !== null}
        />
      )}
    </ReviewGate>
  );
}

function RunInput({ run }: { run: RunView }) {
  const t = useT();
  return (
    <Section
      title={t("Input")}
      aside={run.token && <Badge tone="accent">{t("Written by an agent or a program")}</Badge>}
    >
      <InputFields input={withFolderSummary(t, run)} runId={run.id} />
      {run.inputFiles.length > 0 && <FileList files={run.inputFiles} />}
      {run.adjustments.length > 0 && (
        <p className="text-xs wrap-anywhere text-muted">
          {revealHidden(run.adjustments.map((each) => t(describeAdjustment(each))).join(" "))}
        </p>
      )}
    </Section>
  );
}

/** A folder would be screens of JSON. Only a field that is exactly the files listed below is shortened. */
function withFolderSummary(t: T, { input, inputFiles }: RunView): JsonObject {
  if (inputFiles.length <= MAX_FILES_AS_JSON) return input;
  const listed = inputFiles.map(({ name, size, sha256 }) => ({ name, size, sha256 }));
  const text = stringifyJson(listed);
  return mapFields(input, (value) => (stringifyJson(value) === text ? summarizeFiles(t, listed) : value));
}

function describeAdjustment({ field, change, from }: RunView["adjustments"][number]): Message {
  if (change === "converted")
    return phrase("{field} was converted from {value}.", { field, value: stringifyJson(from) });
  return change === "default"
    ? phrase("{field} uses its default value.", { field })
    : phrase("{field} was sent as null and was ignored.", { field });
}
