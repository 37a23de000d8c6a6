import { Logger } from "graphile-worker";

import { log } from "@/lib/base/log";

/** graphile-worker reports every job, and appends stacks to its errors. */
export const queueLogger = new Logger(() => (level, message) => {
  if (["error", "warning"].includes(level)) log.warn({ source: "queue" }, message.split("\n")[0] ?? "");
});
