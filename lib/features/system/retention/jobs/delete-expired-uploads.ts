import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { lockPeriod } from "../internal/period";
import { deleteUnusedBlobs } from "../internal/prune-runs";

const expired = () => ({ where: { expiresAt: { lte: new Date() } } });

export const deleteExpiredUploads = defineJob({
  name: "uploads.deleteExpired",
  summary: phrase("Delete expired upload links and their files. A run keeps its own copy."),
  everySeconds: 60,
  due: async (db) => dueIf((await db.upload.count(expired())) > 0),
  async handle(_, { tx }) {
    // Keeps this apart from the pruning of runs, or each could leave a shared blob for the other to delete.
    await lockPeriod(tx);
    const { where } = expired();
    // A blob that is in use is left for a later pass, with its upload.
    const locked = await tx.$queryRaw<{ hash: string }[]>`
      SELECT hash FROM blobs WHERE hash IN (SELECT hash FROM uploads WHERE expires_at <= ${where.expiresAt.lte})
      FOR UPDATE SKIP LOCKED`;
    const hashes = locked.map(({ hash }) => hash);
    await tx.upload.deleteMany({ where: { ...where, OR: [{ hash: null }, { hash: { in: hashes } }] } });
    await deleteUnusedBlobs(tx, hashes);
  },
});
