import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

const expired = () => ({ where: { expiresAt: { lte: new Date() } } });

export const deleteExpiredUploads = defineJob({
  name: "uploads.deleteExpired",
  summary: phrase("Delete expired upload links and their files. A run keeps its own copy."),
  everySeconds: 60,
  due: async (db) => dueIf((await db.upload.count(expired())) > 0),
  async handle(_, { tx }) {
    await tx.upload.deleteMany(expired());
  },
});
