import { agentSteps } from "@/lib/engine/model/agent-steps";
import { ModelError } from "@/lib/engine/model/model";
import { loadRequester } from "@/lib/features/runs/shared/requester";
import type { Db } from "@/lib/platform/database/database";
import { notFound, Refusal } from "@/lib/platform/errors/errors";
import { toRefusal } from "@/lib/platform/errors/problem";
import { defineJob, type PrepareContext } from "@/lib/platform/jobs/job";
import { repeatUntil } from "@/lib/platform/jobs/run-jobs";
import { readStored } from "@/lib/platform/json/stored-json";
import { phrase } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { storeFiles } from "../internal/queue-message";
import { findTryout, subjectOf } from "../internal/tryout-access";
import { converse } from "../shared/converse";
import { endMessages, IS_ACTIVE, WORKER_STOPPED } from "../shared/end-messages";
import { resolveSubject } from "../shared/resolve-subject";
import { STOP_REASONS } from "../shared/stop-reasons";

export const answerTryouts = defineJob({
  name: "tryouts.answer",
  summary: phrase("Have the chat model answer tries."),
  everySeconds: 1,
  // A try mostly waits for the model, and each person has only a few, so all start at once.
  overlapAfterMs: 0,
  due: (db) =>
    db.tryoutMessage.findMany({ where: IS_ACTIVE, select: { id: true }, orderBy: { createdAt: "asc" } }),
  async prepare({ id }, context) {
    const { db, withConnection } = context;
    const claim = { where: { id, status: "queued" }, data: { status: "running" } } as const;
    if ((await withConnection(() => db.tryoutMessage.updateMany(claim))).count === 0) {
      // If it is running and we hold its lock, its worker has died. Starting again would spend tokens unasked.
      await withConnection(() => endMessages(db, { id }, "failed", WORKER_STOPPED));
      return null;
    }
    const ended = new AbortController();
    const signal = AbortSignal.any([context.signal, ended.signal]);
    const watching = repeatUntil(
      signal,
      async () => {
        if ((await db.tryoutMessage.count({ where: { id, status: "running" } })) === 0) ended.abort();
      },
      1,
    );
    try {
      return await answer(id, { ...context, signal });
    } catch (error) {
      const { reason } = signal.aborted
        ? { reason: WORKER_STOPPED }
        : ModelError.is(error)
          ? error
          : toRefusal(error);
      await endMessages(db, { id }, "failed", reason);
      return null;
    } finally {
      ended.abort();
      await watching;
    }
  },
  async handle({ id }, { tx, prepared: { answer, steps, usage, stoppedBy, files } }) {
    const { count } = await tx.tryoutMessage.updateMany({
      where: { id, status: "running" },
      data: {
        ...usage,
        status: stoppedBy ? "stopped" : "answered",
        steps: JSON.stringify(steps),
        answer,
        stoppedBy,
        reason: writeMessage(stoppedBy && STOP_REASONS[stoppedBy]),
        finishedAt: new Date(),
      },
    });
    if (count > 0) await storeFiles(tx, id, files, true);
  },
});

async function answer(id: string, { db, signal, withConnection }: PrepareContext) {
  const {
    prompt,
    position,
    token,
    client,
    tryout: found,
  } = await db.tryoutMessage.findUniqueOrThrow({
    where: { id },
    include: { token: true, tryout: { include: { maker: { select: { name: true } } } } },
  });
  const person = await loadRequester(db, {
    requesterId: found.makerId,
    requester: found.maker,
    token,
    client,
  });
  const tryout = await findTryout(db, found.id, person);
  if (!tryout) throw new Refusal("not_found", notFound(found.id));
  const subject = await resolveSubject(db, person, subjectOf(tryout));
  const save = (data: object) =>
    withConnection(() => db.tryoutMessage.updateMany({ where: { id, status: "running" }, data }));
  if (subject.canReadFiles)
    await db.tryout.updateMany({ where: { id: tryout.id }, data: { hasFiles: true } });
  await save({ digest: subject.digest });

  return converse({
    subject,
    person,
    prompt,
    ...(await withConnection(() => loadContext(db, tryout.id, position))),
    usage: { purpose: "try", namespace: subject.namespace },
    onStep: ({ steps, usage }) => save({ steps: JSON.stringify(steps), ...usage }),
    signal,
  });
}

/** The earlier messages, and the newest file of each name. */
async function loadContext(db: Db, tryoutId: string, position: number) {
  const earlier = await db.tryoutMessage.findMany({
    where: { tryoutId, position: { lt: position } },
    orderBy: { position: "asc" },
  });
  const files = await db.$queryRaw<{ name: string; bytes: Uint8Array }[]>`
    SELECT DISTINCT ON (f.name) f.name, f.bytes FROM tryout_files f JOIN tryout_messages m ON m.id = f.message_id
    WHERE m.tryout_id = ${tryoutId} ORDER BY f.name, f.id DESC`;
  const history = earlier.map(({ prompt, answer, steps }) => ({
    prompt,
    answer,
    steps: readStored(agentSteps, steps),
  }));
  return { history, files };
}
