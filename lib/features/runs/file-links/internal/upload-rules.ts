import { takeLock, type Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import type { Context } from "@/lib/platform/kernel/operation";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

export const inMinutes = (minutes: number) => new Date(Date.now() + minutes * 60_000);

/** An upload belongs to no namespace until a run uses it, so the right to run skills in any one is enough. */
export async function authorizeUpload({ person, authorize, annotate }: Context): Promise<void> {
  await authorize({ namespace: namespacesWhere(person, "runs.start")[0] ?? null });
  annotate({ namespace: null });
}

/** Refuses what would take a person past the limits, over all their tokens. It holds their lock until the commit. */
export async function checkRoomForUploads(
  tx: Db,
  { id: userId }: Person,
  { links = 0, bytes = 0 },
): Promise<void> {
  await takeLock(tx, `uploads ${userId}`);
  const { _count, _sum } = await tx.upload.aggregate({
    where: { token: { userId }, expiresAt: { gt: new Date() } },
    _count: true,
    _sum: { size: true },
  });
  if (_count + links > LIMITS.keptUploads || (_sum.size ?? 0) + bytes > LIMITS.keptUploadBytes)
    throw new Refusal(
      "too_large",
      msg(
        "upload_quota_exceeded",
        "You can have at most {count} uploads and {size} at a time. Each upload is deleted after {minutes} minutes, so try again later.",
        {
          count: LIMITS.keptUploads,
          size: formatBytes(LIMITS.keptUploadBytes),
          minutes: LIMITS.keptUploadMinutes,
        },
      ),
    );
}
