import { renderText } from "@/lib/engine/templates/template";
import { notify } from "@/lib/features/notifications/shared/notify";
import { resolveNotifications } from "@/lib/features/notifications/shared/resolve-notifications";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { describeRepetition } from "@/lib/features/runs/shared/earlier-effects";
import type { Preview } from "@/lib/features/runs/shared/stored-fields";
import { type StoredRun, unsafeGetDetailedRun } from "@/lib/features/runs/shared/stored-run";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { reasonOf } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import { type Message, msg, verbatim } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";
import { toStorableText } from "@/lib/platform/text/text";
import { runWithTimeout } from "@/lib/platform/timeout";

import type { AppliedRule } from "../policies/shared/policy-rule";
import { approvalDigest } from "../shared/approval-digest";
import { approvalLink, approversOf } from "../shared/approval-rule";

const MAX_SUMMARY_LENGTH = 500;

/** Creates or replaces a locked run's request, and returns its digest. The decisions so far no longer count. */
export async function saveRequest(
  tx: Db,
  run: StoredRun,
  preview: Preview,
  rule: AppliedRule | null,
): Promise<string> {
  const { id: runId, approval, version, input } = run;
  if (approval) {
    await tx.approval.delete({ where: { runId } });
    await tx.approvalDecision.updateMany({
      where: { runId, cleared: null },
      data: { cleared: "superseded" },
    });
    await resolveNotifications(tx, approvalLink(runId));
  }
  const { summary } = manifestOf(version).approval;
  const digest = approvalDigest(run, preview, rule);
  await tx.approval.create({
    select: { runId: true },
    data: {
      runId,
      digest,
      summary: summary ? writeMessage(summarize(summary, input)) : null,
      preview: JSON.stringify(preview),
      ...(await deadlinesOf(tx, run)),
      rule: rule && JSON.stringify(rule),
      namedGroups: rule?.groups,
      namedPeople: rule?.people,
      allowsSelfConfirmation: rule?.allowSelfConfirmation,
    },
  });
  return digest;
}

/** Takes back a locked run's approval, and keeps its digest and the decisions that still count. */
export async function reopenRequest(tx: Db, run: StoredRun): Promise<void> {
  const undecided = { decision: null, deciderId: null, decidedAt: null, reason: null, standingId: null };
  await tx.approval.update({
    where: { runId: run.id },
    data: { ...undecided, beyondPreview: false, ...(await deadlinesOf(tx, run)) },
  });
}

export async function notifyApprovers(tx: Db, id: string): Promise<void> {
  const run = await unsafeGetDetailedRun(tx, id);
  const [requester, skill] = [run.requester.name, run.skillId];
  await notify(tx, await approversOf(tx, run), {
    kind: "approval_needed",
    namespace: run.namespace,
    title: run.approval?.preview.round
      ? msg("approval_needed_again", "{requester}'s run of {skill} needs approval again", {
          requester,
          skill,
        })
      : run.isSnippet
        ? msg(
            "snippet_approval_needed",
            "{requester}'s request to run a snippet with {skill} needs approval",
            { requester, skill },
          )
        : msg("run_approval_needed", "{requester}'s request to run {skill} needs approval", {
            requester,
            skill,
          }),
    body: describeRepetition(
      run,
      run.earlierEffects.filter(({ namespace }) => namespace === run.namespace),
    ),
    link: approvalLink(id),
  });
}

/** Reminds approvers when a quarter of the time is left, but at least five minutes before expiry and not before halfway. */
async function deadlinesOf(db: Db, { version }: StoredRun) {
  const allowed = manifestOf(version).approval.expiresInSeconds;
  const now = (await databaseNow(db)).getTime();
  const toReminder = allowed - Math.min(Math.max(allowed / 4, 300), allowed / 2);
  return { expiresAt: new Date(now + allowed * 1000), remindAt: new Date(now + toReminder * 1000) };
}

function summarize(template: string, input: JsonObject): Message {
  try {
    const sentence = runWithTimeout(() => renderText(template, { input }));
    const summary = toStorableText(sentence.slice(0, MAX_SUMMARY_LENGTH));
    return sentence.length > MAX_SUMMARY_LENGTH
      ? msg("approval_summary_truncated", "{summary}… (truncated)", { summary })
      : verbatim(summary);
  } catch (error) {
    return msg("approval_summary_failed", "The skill's summary couldn't be generated: {cause}", {
      cause: reasonOf(error),
    });
  }
}
