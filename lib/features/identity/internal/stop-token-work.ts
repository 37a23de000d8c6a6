import { notify } from "@/lib/features/notifications/shared/notify";
import { cancelRuns } from "@/lib/features/runs/lifecycle/cancel-runs";
import { type StoredToken, tokenObstacle } from "@/lib/features/runs/shared/requester";
import { stopSchedules } from "@/lib/features/schedules/shared/stop-schedules";
import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { loadTokenMaker } from "@/lib/platform/kernel/people";
import { msg } from "@/lib/platform/messages/message";

/** Stops a token's schedules and cancels its runs, unless it is still valid. */
export async function stopTokenWork(
  tx: Db,
  token: StoredToken & { userId: string },
  revoker?: Person,
): Promise<void> {
  const reason = (await tokenObstacle(tx, token))?.reason;
  if (!reason) return;
  // Schedules first, so that a run which a schedule is starting right now is cancelled too.
  await stopSchedules(tx, { tokenId: token.id }, reason);
  const cancelled = await cancelRuns(tx, { tokenId: token.id }, { by: revoker?.name ?? null, reason });
  if (cancelled === 0 || revoker?.id === (token.makerId ?? token.userId)) return;

  const isSuspended = !token.revokedAt && token.makerId && !(await loadTokenMaker(tx, token.makerId));
  await notify(tx, [{ id: token.userId, tokenMakerId: token.makerId }], {
    namespace: null,
    title: isSuspended
      ? msg(
          "token_suspended_runs_cancelled",
          "The API token “{name}” was suspended, and {count, plural, one {# unfinished run was} other {# unfinished runs were}} cancelled",
          { name: token.name, count: cancelled },
        )
      : msg(
          "token_ended_runs_cancelled",
          "The API token “{name}” is no longer valid, and {count, plural, one {# unfinished run was} other {# unfinished runs were}} cancelled",
          { name: token.name, count: cancelled },
        ),
    body: reason,
    link: "/runs?status=cancelled",
  });
}
