import { z } from "zod";

import type { Grants } from "@/lib/engine/bundle/manifest/risk";
import { requestObstacle } from "@/lib/features/approvals/shared/approval-rule";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { describeGate, gateView } from "@/lib/platform/kernel/gate";
import { id, personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";

import { cancelObstacle } from "./cancel-run";
import { hasOnlyPolicyNotice } from "./internal/run-notice";
import { isFinal } from "./lifecycle/status";
import { requestedReferenceOf, repeatObstacle } from "./repeat-run";
import { resumeObstacle } from "./resume-run";
import { summarizeEffects, unsafeEffectsOfAllAttempts } from "./shared/earlier-effects";
import { proceedObstacle } from "./shared/proceed-rule";
import { findRun, mayRead } from "./shared/run-access";
import { startObstacle } from "./shared/start-rule";
import { forSnippet } from "./snippets/shared/snippet-version";

const runOptions = z.object({
  isOwn: z.boolean(),
  /** For a service account's run: who created its token, and so counts as its requester. */
  tokenMaker: personView.nullable(),
  grants: z.custom<Grants>(),
  /** Null unless the run waits for approval. */
  gate: gateView.nullable(),
  /** Why nobody can approve the run now. */
  cannotApprove: messageView.nullable(),
  cannotCancel: messageView.nullable(),
  cannotRepeat: messageView.nullable(),
  cannotResume: messageView.nullable(),
  /** The run's `notice` only repeats what its approval says: the reason for a denial, or a daily limit. */
  hasOnlyPolicyNotice: z.boolean(),
  /** The effects that repeating the run may repeat. */
  repeatWarning: messageView.nullable(),
});

export type RunOptions = z.output<typeof runOptions>;

export const getRunOptions = defineQuery({
  name: "runs.getOptions",
  summary: "Get a run's permissions, who can approve it, and which actions you can take.",
  route: "GET /runs/{id}/options",
  permission: "runs.readOwn",
  input: z.object({ id }),
  output: runOptions,
  async handle({ id }, { db, authorize, person }) {
    const run = await authorize(findRun(db, id, person));
    const current = await authorize(unsafeFindVersion(db, requestedReferenceOf(run)));
    const next = run.isSnippet ? forSnippet(current, run.input) : current;
    const scope = { permission: "runs.decide", namespace: run.namespace } as const;
    const isWaiting = run.status === "waiting_approval" && run.approval?.decision === null;
    const done = isFinal(run.status) && !run.dryRun ? await unsafeEffectsOfAllAttempts(db, run) : [];
    const visible = done.filter((effect) => mayRead(person, effect));
    return {
      repeatWarning:
        visible.length > 0
          ? msg(
              "run_repeat_warning",
              "This run has already performed effects ({effects}). Starting over may repeat them.",
              { effects: summarizeEffects(visible) },
            )
          : null,
      hasOnlyPolicyNotice: hasOnlyPolicyNotice(run),
      isOwn: run.requesterId === person.id,
      tokenMaker: run.token?.makerId ? await db.user.findUnique({ where: { id: run.token.makerId } }) : null,
      grants: manifestOf(run.version).grants,
      gate: isWaiting
        ? await describeGate(db, person, scope, (decider) => requestObstacle(decider, run))
        : null,
      cannotApprove: (isWaiting && (await proceedObstacle(db, run))?.reason) || null,
      cannotCancel: cancelObstacle(person, run)?.reason ?? null,
      cannotResume: resumeObstacle(person, run)?.reason ?? null,
      cannotRepeat:
        (repeatObstacle(run) ?? (await startObstacle(db, person, next, run.pinned)))?.reason ?? null,
    };
  },
});
