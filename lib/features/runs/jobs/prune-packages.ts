import os from "node:os";

import { deleteUnusedPackages, findUnusedPackages } from "@/lib/engine/packages/install/prune";
import { defineJob } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

export const prunePackages = defineJob({
  name: "packages.prune",
  summary: phrase("Delete installed packages that no run has used for 30 days."),
  everySeconds: 3600,
  due: async () => ((await findUnusedPackages()).length > 0 ? [{ id: os.hostname() }] : []),
  prepare: deleteUnusedPackages,
});
