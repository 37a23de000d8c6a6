// An approved run sends what its approver saw. At any other effect it stops, makes a new preview, and asks again.

import { ApprovedEffects } from "@/lib/engine/capabilities/approval/approved-effects";
import { CannotContinue, EffectHeld } from "@/lib/engine/capabilities/approval/interruptions";
import { UndoableState } from "@/lib/engine/capabilities/approval/undoable-state";
import type { Effect } from "@/lib/engine/capabilities/effect";
import type { WorkFile } from "@/lib/engine/sandbox/artifacts";
import type { RunLog } from "@/lib/engine/sandbox/run-log";
import { incompletePreview } from "@/lib/features/approvals/shared/approval-rule";
import { logFault } from "@/lib/platform/log";
import { type Message, msg } from "@/lib/platform/messages/message";

import { createStateStore } from "../../internal/run-state";
import { type AttemptsOutcome, type Execution, runAttempts } from "../attempts";
import type { Claim } from "./claim-run";
import { createExecution, createJournal } from "./create-execution";
import { keepsToItsPath, type MadePreview, makePreview } from "./make-preview";
import { markChanges } from "./mark-changes";
import { type ApprovalRequest, loadJournal } from "./store-request";

const MAX_IDLE_ROUNDS = 3;

export async function prepareApprovedRun(claim: Claim, log: RunLog, signal: AbortSignal) {
  const { run, lease } = claim;
  const { preview, beyondPreview } = run.approval!;
  const past = await loadJournal(run);
  const journal = createJournal(claim, past, false);
  const state = new UndoableState(createStateStore(run, lease), () => journal.length);
  const approved = new ApprovedEffects({
    effects: preview.effects.map(({ change: _change, was: _was, ...effect }) => effect),
    allowsEverything: beyondPreview,

    journal,
    keepsToItsPath: () => keepsToItsPath(claim, past, signal),
  });
  const execution: Execution = createExecution(claim, { journal, approved, state, log, signal });

  async function askAgain({ effect }: EffectHeld): Promise<ApprovalRequest> {
    const { toResume, toPreview } = journal.split(await state.undoFrom(journal.lengthToLastEffect));
    const undone = toResume.flatMap((entry) =>
      entry.kind === "undone" && !past.includes(entry) ? (entry.effect ?? []) : [],
    );
    if (isGoingInCircles(effect, undone)) throw CannotContinue.withUncommittedValue();
    const heldAlone = (reason: Message): MadePreview => ({
      preview: incompletePreview(reason, [effect]),
      attachments: execution.broker.attachments,
      modelAnswers: [],
    });
    // The run has all that it needs to go on later, so a worker that is stopping doesn't lose it.
    const made = await makePreview(claim, toPreview, signal).catch((error: unknown) => {
      if (error instanceof CannotContinue) throw error;
      if (!signal.aborted) logFault(error, { run: run.id });
      return heldAlone(msg("preview_worker_stopped", "The worker stopped during the dry run."));
    });
    const next =
      made.preview.effects.length > 0
        ? made
        : heldAlone(
            made.preview.reason ??
              msg("preview_effect_not_reached", "The dry run did not reach this effect."),
          );
    return {
      preview: {
        ...next.preview,
        ...(preview.packages && { packages: preview.packages }),
        effects: markChanges(next.preview.effects, [...undone, ...approved.unsent]),
        round: (preview.round ?? 1) + 1,
        effectsBefore: run.effects.length + execution.broker.effects.length,
      },
      attachments: [...execution.broker.attachments, ...next.attachments],
      journal: [...toResume, ...next.modelAnswers],
    };
  }

  /** Whether the run has again done nothing but repeat the statements that its last pause rolled back. */
  function isGoingInCircles(held: Effect, undone: Effect[]): boolean {
    const undoneBefore = past.filter((entry) => entry.kind === "undone" && entry.effect).length;
    const isRepeat = undone.length === undoneBefore && execution.broker.effects.length === undoneBefore;
    return (
      isRepeat &&
      undoneBefore > 0 &&
      held.capability !== "database.write" &&
      (preview.round ?? 1) >= MAX_IDLE_ROUNDS
    );
  }

  async function finish(): Promise<AttemptsOutcome | ApprovalRequest> {
    try {
      const outcome = await runAttempts(execution);
      if (journal.hasEffectsToReplay && !outcome.error) throw CannotContinue.onAnotherPath();
      const { renames } = journal;
      const withSentIds = ({ path, content }: WorkFile) => ({
        path: renames.inValue(path),
        content: renames.inFile(content),
      });
      const changes = outcome.workspaceChanges;
      return {
        ...outcome,
        result: renames.inValue(outcome.result),
        artifacts: outcome.artifacts.map(withSentIds),
        workspaceChanges: changes && { ...changes, written: changes.written.map(withSentIds) },
      };
    } catch (error) {
      if (error instanceof EffectHeld) return askAgain(error);
      throw error;
    }
  }
  return { execution, finish };
}
