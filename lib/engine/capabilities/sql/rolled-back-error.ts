import { CallError } from "@/lib/engine/sandbox/channel";

/** A statement failed, and took its whole transaction with it. The journal remembers that over a pause. */
export class RolledBackError extends CallError {}

export function nothingCommitted(): CallError {
  return new CallError(
    "failed",
    "Nothing was committed, since an error had rolled the whole transaction back.",
    "25000",
  );
}
