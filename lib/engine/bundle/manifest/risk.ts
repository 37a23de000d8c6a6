import { difference, mapValues } from "es-toolkit";

import { type Message, phrase } from "@/lib/platform/messages/message";

import type { Manifest } from "./manifest";

export type Grants = Manifest["grants"];

export const RISKS = ["low", "medium", "high"] as const;
export type Risk = (typeof RISKS)[number];

interface Capability {
  risk: Risk;
  allows: Message;
}

const CAPABILITIES = new Map<string, Capability>([
  ["process.spawn", { risk: "low", allows: phrase("Start other programs inside the sandbox") }],
  ["http.get", { risk: "medium", allows: phrase("Read from the listed web hosts") }],
  ["database.read", { risk: "medium", allows: phrase("Read from a database") }],
  ["llm.chat", { risk: "medium", allows: phrase("Send text to a language model") }],
  ["http.send", { risk: "high", allows: phrase("Send data to the listed web hosts") }],
  ["database.write", { risk: "high", allows: phrase("Write to a database") }],
  ["smtp.send", { risk: "high", allows: phrase("Send email") }],
  ["webhook.send", { risk: "high", allows: phrase("Post to a webhook") }],
  ["inbox.send", { risk: "high", allows: phrase("Send notifications to users in this console") }],
]);

export function describeCapability(name: string): Capability {
  return CAPABILITIES.get(name) ?? { risk: "high", allows: phrase("Unknown to Skillyard") };
}

/** Deny wins over allow. A denial may end in `*`, as in `database.*`. */
export function grantedCapabilities(allow: string[], deny: string[]): string[] {
  const isDenied = (name: string) =>
    deny.some((denial) => (denial.endsWith("*") ? name.startsWith(denial.slice(0, -1)) : name === denial));
  return [...new Set(allow)].filter((name) => !isDenied(name)).toSorted();
}

export function riskOf({ capabilities, secrets }: Grants): Risk {
  return highestRisk(
    secrets.length > 0 ? "medium" : "low",
    ...capabilities.map((name) => describeCapability(name).risk),
  );
}

export function highestRisk(...risks: Risk[]): Risk {
  return RISKS.findLast((risk) => risks.includes(risk)) ?? "low";
}

export const NO_GRANTS: Grants = { capabilities: [], hosts: [], connections: [], secrets: [] };

export function addedGrants(grants: Grants, others: Grants): Grants {
  return mapValues(NO_GRANTS, (_, kind) => difference(grants[kind], others[kind]));
}
