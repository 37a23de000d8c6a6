import { CallError } from "@/lib/engine/sandbox/channel";
import { msg } from "@/lib/platform/messages/message";

/** A statement failed, and took its whole transaction with it. The journal remembers that over a pause. */
export class RolledBackError extends CallError {}

export function nothingCommitted(): CallError {
  return new CallError(
    "failed",
    msg(
      "sql_commit_after_rollback",
      "Nothing was committed, because an error had rolled the whole transaction back.",
    ),
    "25000",
  );
}
