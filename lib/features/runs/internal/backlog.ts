import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

/**
 * The limit is per person, because a person could create more tokens. It takes no lock, which would make a person's
 * requests run one by one, so concurrent requests can exceed the limit slightly.
 */
export async function backlogObstacle(tx: Db, { id }: Person): Promise<Refusal | null> {
  const limit = readSettings().waitingRunsPerPerson;
  const [{ waiting }] = await tx.$queryRaw<[{ waiting: number }]>`
    SELECT count(*)::int AS waiting FROM runs WHERE status IN ('queued', 'waiting_approval') AND requester_id = ${id}`;
  if (waiting < limit) return null;
  return new Refusal(
    "rate_limited",
    msg(
      "run_backlog_full",
      "You have {count} runs that are queued or waiting for approval, and the limit is {limit}. Wait for some to start, or cancel them.",
      { count: waiting, limit },
    ),
  );
}
