import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { readVerificationWarning } from "./shared/verification";

/** Unlike `getLogStatus`, this is open to a namespace's auditors, since tampering affects their evidence too. */
export const getLogWarning = defineQuery({
  name: "audit.getWarning",
  summary: "Check whether the audit log has failed verification.",
  route: "GET /audit/warning",
  permission: "audit.read",
  input: z.object({}),
  output: z.object({ warning: messageView.nullable() }),
  handle: async (_, { db }) => ({ warning: await readVerificationWarning(db) }),
});
