import { z } from "zod";

import { messageView } from "@/lib/platform/messages/message-view";

import { RULE_DECISIONS } from "../shared/policy-rule";

const runSample = z.object({
  count: z.number(),
  /** The latest few. */
  examples: z.array(
    z.object({
      id: z.string(),
      skill: z.string(),
      summary: messageView.nullable(),
      requester: z.string(),
      createdAt: z.date(),
    }),
  ),
});
export type RunSample = z.output<typeof runSample>;

/** A run that needs no approval counts as allowed. */
const treatment = z.object({ decision: z.enum(RULE_DECISIONS), approvals: z.number() });
export type RunTreatment = z.output<typeof treatment>;

export const simulationView = z.object({
  total: z.number().describe("The runs of the last 30 days, without dry runs"),
  pruned: z.number().describe("Left out, because their input has been deleted"),
  unchecked: z.number().describe("The newest runs, if the time limit was reached first"),
  byRule: z.array(runSample).describe("The runs that each of the given rules would have decided"),
  byOtherPolicy: runSample.describe("Decided by another policy, such as the namespace's"),
  unmatched: runSample,
  failed: runSample.describe("Denied, because a condition could not be worked out"),
  withoutPreview: runSample.describe("Undecided, because a rule reads effects and the run has no preview"),
  changes: z
    .array(runSample.extend({ from: treatment, to: treatment }))
    .describe(
      "How that differs from what happened. If `from` equals `to`, other people would have been asked.",
    ),
});
export type PolicySimulation = z.output<typeof simulationView>;
/** A simulation before its messages are worded. */
export type SimulationResult = z.input<typeof simulationView>;
