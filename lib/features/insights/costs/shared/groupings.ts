import { phrase } from "@/lib/platform/messages/message";

export const COST_GROUPINGS = [
  "skill",
  "version",
  "namespace",
  "person",
  "client",
  "purpose",
  "model",
] as const;
export type CostGrouping = (typeof COST_GROUPINGS)[number];

/** For every breakdown of usage. Only costs can be grouped by purpose or model. */
export const GROUPING_LABELS = {
  skill: { tab: phrase("By skill"), column: phrase("Skill") },
  version: { tab: phrase("By version"), column: phrase("Version") },
  namespace: { tab: phrase("By namespace"), column: phrase("Namespace") },
  person: { tab: phrase("By user"), column: phrase("User") },
  client: { tab: phrase("By client"), column: phrase("Client") },
  purpose: { tab: phrase("By purpose"), column: phrase("Purpose") },
  model: { tab: phrase("By model"), column: phrase("Model") },
};
