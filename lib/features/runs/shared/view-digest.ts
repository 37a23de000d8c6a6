import { sha256 } from "@/lib/platform/digest";

import type { RunView } from "./run-view";

/** Changes when anything that a reader sees of a run does, except its log. */
export function viewDigestOf(view: RunView): string {
  // The input can be large, and never changes alone.
  return sha256(JSON.stringify({ ...view, log: null, input: null }));
}
