import { setTimeout as sleep } from "node:timers/promises";

import { once } from "es-toolkit";

import { CannotContinue } from "@/lib/engine/capabilities/approval/interruptions";
import type { JournalEntry } from "@/lib/engine/capabilities/approval/journal-entry";
import {
  changesBySecond,
  findCandidates,
  prepareMarking,
} from "@/lib/engine/capabilities/approval/mark-variables";
import { newPlaceholderBase, SampleAnswers } from "@/lib/engine/capabilities/approval/sample-answers";
import { createMask } from "@/lib/engine/capabilities/credentials";
import { inMemoryState } from "@/lib/engine/capabilities/state";
import type { Resolution } from "@/lib/engine/packages/install/installer";
import type { RunFile } from "@/lib/engine/sandbox/artifacts";
import type { Failure } from "@/lib/engine/sandbox/failure";
import { RunLog } from "@/lib/engine/sandbox/run-log";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { msg } from "@/lib/platform/messages/message";

import { createStateStore } from "../../internal/run-state";
import { mayUsePackages } from "../../packages/shared/bind-recorded-packages";
import { bindPackages } from "../../packages/shared/recorded-resolutions";
import type { Preview } from "../../shared/stored-fields";
import { runAttempts } from "../attempts";
import type { Claim } from "./claim-run";
import { createExecution, createJournal } from "./create-execution";

const TOO_LARGE = msg(
  "preview_too_large",
  "The run's effects are too large to show at once. Only the first ones are listed.",
);

export interface MadePreview {
  preview: Preview;
  attachments: RunFile[];
  /** The model's answers, which the real run is given again, so that the text it sends is the text that was shown. */
  modelAnswers: JournalEntry[];
  /** The dry run stopped before its packages were installed, so an approval could bind no versions. */
  installFailure?: Failure | null;
}

/** Finds the effects that a run would have next. `past` answers the calls that it has already made. */
export async function makePreview(
  claim: Claim,
  past: JournalEntry[],
  signal: AbortSignal,
  log?: RunLog,
): Promise<MadePreview> {
  const dryRun = dryRunsOf(claim, signal);
  const { journal, samples, effects, attachments, error, packages } = await dryRun(past, "first", log);
  if (journal.hasEffectsToReplay) throw CannotContinue.onAnotherPath();

  const shown = effects.filter(({ fields }) => fields);
  const first = { effects: shown, startedAt: journal.startedAt, wasGiven: journal.wasGiven };
  const [candidates, mark] = [findCandidates(first), prepareMarking(first)];

  if (candidates.some(changesBySecond)) await sleep(1001 - (Date.now() % 1000));
  const second = candidates.length > 0 && (await dryRun([...past, ...journal.newAnswers], "again"));

  // A dry run that fails may have stopped before some of its effects.
  const marked = samples.mark(second ? mark(second.effects, samples.withoutOrder) : shown);
  const failure =
    error && msg("preview_dry_run_failed", "The dry run failed: {error}", { error: error.message });
  const reason = shown.length < effects.length ? TOO_LARGE : failure;
  const hasPackages = mayUsePackages(claim.run.version);
  return {
    preview: {
      complete: !reason,
      reason,
      effects: marked,
      ...(hasPackages && packages && bindPackages(packages)),
    },
    installFailure: hasPackages && !packages ? error : null,
    attachments,
    modelAnswers: journal.newAnswers.filter(({ kind }) => kind === "model"),
  };
}

/** Whether a dry run comes to every effect that the run has already had. */
export async function keepsToItsPath(
  claim: Claim,
  past: JournalEntry[],
  signal: AbortSignal,
): Promise<boolean> {
  return !(await dryRunsOf(claim, signal)(past, "again")).journal.hasEffectsToReplay;
}

/** Returns a function that makes dry runs, which all start from the same state and get the same sample answers. */
function dryRunsOf(claim: Claim, signal: AbortSignal) {
  const readState = once(createStateStore(claim.run, claim.lease).read);
  const placeholderBase = newPlaceholderBase();
  return async (
    past: JournalEntry[],
    preview: "first" | "again",
    log = new RunLog(createMask(claim.credentials)),
  ) => {
    const journal = createJournal(claim, past, true);
    const samples = new SampleAnswers(manifestOf(claim.run.version).approval.sampleAnswers, placeholderBase);
    const state = inMemoryState(readState);
    const execution = createExecution(claim, { preview, journal, samples, state, log, signal });
    let packages = null as Resolution[] | null;
    const { error } = await runAttempts({ ...execution, onPackages: (installed) => (packages = installed) });
    const { effects, attachments } = execution.broker;
    return { journal, samples, error, attachments, packages, effects: journal.renames.withSentIds(effects) };
  };
}
