import { digestOfAny } from "@/lib/engine/thread/large-json";
import { takeLock, type Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Context } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { findRun } from "../shared/run-access";
import { toRunView } from "../shared/run-view";

export interface Idempotency {
  idempotencyKey?: string;
  requestDigest?: string;
}

export async function idempotencyOf(
  idempotencyKey: string | undefined,
  request: object,
): Promise<Idempotency> {
  return idempotencyKey ? { idempotencyKey, requestDigest: await digestOfAny(request) } : {};
}

/** The earlier answer to a request with the same idempotency key; null for a new request. */
export async function findReplay(
  { idempotencyKey, requestDigest }: Idempotency,
  { tx, authorize, person }: Context & { tx: Db },
) {
  if (!idempotencyKey) return null;
  // A concurrent request with the same key waits here, and then finds this one's run.
  await takeLock(tx, `idempotency ${person.id} ${idempotencyKey}`);
  const earlier = await tx.run.findUnique({
    where: { requesterId_idempotencyKey: { requesterId: person.id, idempotencyKey } },
    select: { id: true },
  });
  if (!earlier) return null;
  const run = await authorize(findRun(tx, earlier.id, person));
  if (run.requestDigest !== requestDigest)
    throw new Refusal(
      "idempotency_mismatch",
      msg("idempotency_key_reused", "This Idempotency-Key was used for a different request."),
    );
  return { result: toRunView(run), audit: null };
}
