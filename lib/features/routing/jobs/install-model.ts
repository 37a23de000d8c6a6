import { ModelError } from "@/lib/engine/model/model";
import { defineJob, dueIf, JobError } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { currentLocalModel, installLocalModel } from "../shared/local-model";

export const installModel = defineJob({
  name: "routing.installModel",
  summary: phrase("Download the local embedding model, if it is turned on."),
  due: async (db) => dueIf((await currentLocalModel(db))?.isInstalled === false),
  async prepare(_, { db, signal }) {
    const model = await currentLocalModel(db);
    if (!model) return;
    await installLocalModel(model, signal).catch(async (error: unknown) => {
      // An admin who turns the model off ends its download.
      if ((await currentLocalModel(db)) !== model) return;
      throw ModelError.is(error) ? new JobError(error.reason) : error;
    });
  },
});
