import { z } from "zod";

import { messageView } from "@/lib/platform/messages/message-view";

import { appliedRule } from "./policy-rule";

export const verdictView = z.object({
  outcome: z
    .enum(["none", "allow", "ask", "deny", "depends"])
    .describe("`none`: no rule matches, and the run needs no approval. `depends`: see `dependsOn`."),
  rule: appliedRule.nullable().describe("Null if there is no policy, or the outcome is `none`"),
  reason: messageView.nullable().describe("Why the run is denied"),
  dependsOn: z.enum(["input", "effects"]).nullable().describe("What the rule reads that is not known yet"),
});
export type VerdictView = z.output<typeof verdictView>;
