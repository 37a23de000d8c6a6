import { ModelError } from "@/lib/engine/model/model";
import { defineJob, JobError } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { currentLocalModel, installLocalModel } from "../shared/local-model";

export const installModel = defineJob({
  name: "routing.installModel",
  summary: phrase("Download the local embedding model, if it is turned on."),
  async due(db) {
    const model = await currentLocalModel(db);
    return model && !model.isInstalled ? [{ id: model.switchId ?? "all" }] : [];
  },
  async prepare(_, { db, signal }) {
    const model = await currentLocalModel(db);
    if (!model) return;
    await installLocalModel(model, signal).catch((error: unknown) => {
      throw ModelError.is(error) ? new JobError(error.reason) : error;
    });
  },
});
