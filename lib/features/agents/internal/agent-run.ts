import { pick, sortBy } from "es-toolkit";

import { denialOf, describeApprovers } from "@/lib/features/approvals/shared/describe-policy-state";
import { isInProgress, isUnsuccessful } from "@/lib/features/runs/lifecycle/status";
import { isAskingAgain } from "@/lib/features/runs/shared/paused-run";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { readSettings } from "@/lib/platform/settings/settings";

const LOG_TAIL_LENGTH = 2000;
/** An unpacked Office file has hundreds of files. Those nearest the top are listed. */
const MAX_LISTED_ARTIFACTS = 25;
const DENIED =
  "An approval policy denied this run. Tell the user the reason. Don't split or change the request to get around the policy.";

/** A short view of a run for a model, with what to do next. The input is left out, since the model wrote it. */
export function toAgentRun(run: RunView) {
  const { id, skill, version, status, result, error, steps, effects, artifacts } = run;
  const { url } = readSettings();
  const next = isInProgress(status)
    ? "It has not finished. Ask for this run again by its id, and don't start another."
    : isAskingAgain(run)
      ? "The run paused and needs approval again, because an effect differs from what was approved. That effect was not sent. Effects that are already done won't be repeated. Give the user the url, and ask for this run by its id later. Don't start another."
      : status === "waiting_approval" &&
        "A person must approve it. Give the user the url, and ask for this run by its id later. Don't start another.";
  const listed = sortBy(artifacts, [({ name }) => name.split("/").length]).slice(0, MAX_LISTED_ARTIFACTS);
  const approvers = describeApprovers(run);
  return {
    id,
    skill,
    version,
    status,
    url: `${url}/runs/${id}`,
    result,
    error,
    ...(next && { next }),
    ...(denialOf(run) && { next: DENIED }),
    ...(approvers && { approvers }),
    ...(isAskingAgain(run) && { approvalRound: run.approval?.preview.round }),
    ...(run.notice && { notice: run.notice }),
    ...(run.waitingFor && { waitingFor: run.waitingFor.message }),
    ...(run.prunedAt && { prunedAt: run.prunedAt.toISOString() }),
    ...(run.dryRun && { dryRun: true }),
    ...(status === "rejected" && run.approval?.reason && { reason: run.approval.reason }),
    ...(run.cancellation && { cancellation: run.cancellation }),
    ...(isUnsuccessful(status) && run.log && { log: run.log.slice(-LOG_TAIL_LENGTH).toWellFormed() }),
    ...(effects.length > 0 && { effects: effects.map(toAgentEffect) }),
    ...(artifacts.length > 0 && { artifacts: listed.map((file) => ({ ...file, url: url + file.url })) }),
    ...(listed.length < artifacts.length && { unlistedArtifacts: artifacts.length - listed.length }),
    ...(steps.length > 0 && {
      steps: steps.map((step) => ({ id: step.id, status: step.status, run: step.run })),
    }),
  };
}

function toAgentEffect({ outcome, error, recipients, ...effect }: RunView["effects"][number]) {
  const refused = recipients.filter((each) => each.error).map(({ address }) => address);
  return {
    ...pick(effect, ["capability", "target", "performed"]),
    ...(outcome && { outcome }),
    ...(error && { error }),
    ...(refused.length > 0 && { refused }),
  };
}
