import type { z } from "zod";

import { liveMachines } from "@/lib/features/system/shared/workers";
import type { Db } from "@/lib/platform/database/database";
import { asRefusal, notFound, Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { number } from "@/lib/platform/kernel/inputs";
import { msg, sentences } from "@/lib/platform/messages/message";

import { isFinal, isInProgress, RUN_STATUSES, type RunStatus } from "../lifecycle/status";
import { withLiveLog } from "../shared/log-parts";
import { loadRequester } from "../shared/requester";
import { mayRead, redactFor } from "../shared/run-access";
import { watchRun } from "../shared/run-signals";
import { type runView, toRunView } from "../shared/run-view";
import { type DetailedRun, unsafeFindRun, unsafeGetDetailedRun } from "../shared/stored-run";
import { WAITING_FOR_ANY_WORKER } from "./waiting-for";

const MAX_WAIT_SECONDS = 300;
/** Most previews are quick, so even a caller who doesn't wait learns at once that approval is needed. */
const PREVIEW_WAIT_SECONDS = 5;
const NO_WORKER = msg(
  "preview_needs_worker",
  "No worker is running, so this run is queued for its preview. Approval will be requested once a worker has generated the preview.",
);

type View = z.input<typeof runView>;

export const waitSeconds = number
  .min(0)
  .transform((seconds) => Math.min(seconds, MAX_WAIT_SECONDS))
  .default(0)
  .describe(`How long to wait for the run to end or to need approval, up to ${MAX_WAIT_SECONDS}`);

/** Waits until the run is final or needs approval, and returns it as it then is. Null if there was no need to wait. */
export async function waitForRun(
  { db, person }: { db: Db; person: Person },
  { id, status }: { id: string; status: RunStatus },
  seconds: number,
  throughApproval = false,
): Promise<DetailedRun | null> {
  const isOver = (current: RunStatus) => (throughApproval ? isFinal(current) : !isInProgress(current));
  if (seconds === 0 || isOver(status)) return null;
  let over = null as DetailedRun | null;
  const check = async () => (over = await unsafeFindRun(db, id, RUN_STATUSES.filter(isOver))) !== null;
  await watchRun(id, seconds, check, { wasJustRead: true });
  return over ? withPresentRights(db, over, person) : rereadRun(db, id, person);
}

/** Reads a run with the caller's present rights, which may have changed during a long wait. */
export async function rereadRun(db: Db, id: string, caller: Person): Promise<DetailedRun> {
  return withPresentRights(db, await unsafeGetDetailedRun(db, id), caller);
}

async function withPresentRights(db: Db, run: DetailedRun, caller: Person): Promise<DetailedRun> {
  const token =
    caller.token &&
    (caller.token.id === run.tokenId
      ? run.token
      : await db.apiToken.findUniqueOrThrow({ where: { id: caller.token.id } }));
  const work = { requesterId: caller.id, requester: caller, token, client: caller.client };
  const reader = await loadRequester(db, work).catch(asRefusal);
  if (reader instanceof Refusal) throw new Refusal("unauthenticated", reader.reason);
  if (!mayRead(reader, run)) throw new Refusal("not_found", notFound(run.id));
  return redactFor(reader, run);
}

/** Waits for up to `waitSeconds`, and returns the run as it then is. */
export async function waitAsRequested(
  run: View,
  { waitSeconds: seconds }: { waitSeconds: number },
  { db, person }: { db: Db; person: Person },
) {
  const isPreviewComing = run.previewing && !(await lacksWorker(db, run));
  const timeoutSeconds = Math.max(seconds, isPreviewComing ? PREVIEW_WAIT_SECONDS : 0);
  const later = await waitForRun({ db, person }, run, timeoutSeconds);
  return withWorkerNotice(db, await withLiveLog(db, later ? toRunView(later) : run));
}

/** Says so if a queued run has no worker to wait for. A requester who expects an approval request also gets a notice. */
export async function withWorkerNotice(db: Db, run: View): Promise<View> {
  if (!(await lacksWorker(db, run))) return run;
  const waiting = { ...run, waitingFor: WAITING_FOR_ANY_WORKER };
  if (!run.previewing) return waiting;
  return { ...waiting, notice: run.notice ? sentences(run.notice, NO_WORKER) : NO_WORKER };
}

async function lacksWorker(db: Db, { status }: View): Promise<boolean> {
  return status === "queued" && (await liveMachines(db)).length === 0;
}
