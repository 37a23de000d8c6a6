import { z } from "zod";

import { personView } from "@/lib/platform/kernel/inputs";

export const proposalStatus = z.enum(["open", "accepted", "declined", "withdrawn"]);

export const eventKind = z.enum([
  "proposed",
  "commented",
  "edited",
  "described",
  "accepted",
  "declined",
  "withdrawn",
  "reopened",
]);

export const proposalSummary = z.object({
  id: z.string().describe("Also its draft's id"),
  title: z.string(),
  status: proposalStatus,
  namespace: z.string(),
  skill: z.string().nullable().describe("Null for a new skill"),
  proposer: personView,
  activeAt: z.date(),
});

export const proposalChange = z.object({ id: z.string(), status: proposalStatus });

export type EventKind = z.output<typeof eventKind>;
export type ProposalStatus = z.output<typeof proposalStatus>;
export type ProposalSummary = z.output<typeof proposalSummary>;
