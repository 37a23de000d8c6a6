import { ModelError } from "@/lib/engine/model/model";
import { notify } from "@/lib/features/notifications/shared/notify";
import { requesterAsRecipient } from "@/lib/features/runs/shared/requester";
import { Refusal } from "@/lib/platform/errors/errors";
import { defineJob } from "@/lib/platform/jobs/job";
import { logFault } from "@/lib/platform/log";
import { msg, phrase } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { answerRounds } from "../internal/answer-rounds";

const CANCEL_CHECK_MS = 1000;

const FAULT = msg(
  "evaluation_fault",
  "An internal error occurred. An admin can find it in the worker's log.",
);

/** Each round is stored as it ends, so after a restart any worker goes on from the next one. */
export const runEvaluations = defineJob({
  name: "evaluations.run",
  summary: phrase("Run the evaluations that people have started."),
  // They mostly wait for the model, and a long one must not hold up the others.
  overlapAfterMs: 1000,
  due: (db) =>
    db.evaluation.findMany({
      where: { status: "running" },
      select: { id: true },
      orderBy: { createdAt: "asc" },
    }),
  async prepare({ id }, context) {
    const cancelled = new AbortController();
    const checkCancelled = async () => {
      if (!(await context.db.evaluation.count({ where: { id, status: "running" } }))) cancelled.abort();
    };
    // If the database is down, storing the round fails, and that is reported.
    const timer = setInterval(() => void checkCancelled().catch(() => {}), CANCEL_CHECK_MS);
    const signal = AbortSignal.any([context.signal, cancelled.signal]);
    try {
      await answerRounds(id, { ...context, signal });
      return { reason: null };
    } catch (error) {
      if (signal.aborted) return null;
      if (error instanceof Refusal || ModelError.is(error)) return { reason: error.reason };
      // Not retried, since each attempt would pay for the same model calls again.
      logFault(error);
      return { reason: FAULT };
    } finally {
      clearInterval(timer);
    }
  },
  async handle({ id }, { tx, prepared: { reason } }) {
    const [ended] = await tx.evaluation.updateManyAndReturn({
      where: { id, status: "running" },
      data: { status: reason ? "stopped" : "completed", reason: writeMessage(reason) },
      include: { token: true, version: { select: { name: true } }, draft: { select: { name: true } } },
    });
    if (!ended) return;
    const { name } = (ended.version ?? ended.draft)!;
    await notify(tx, [requesterAsRecipient(ended)], {
      namespace: ended.namespace,
      title: reason
        ? msg("evaluation_stopped", "Your evaluation of {name} stopped early", { name })
        : msg("evaluation_finished", "Your evaluation of {name} has finished", { name }),
      body: reason,
      link: `/evaluations/${id}`,
    });
  },
});
