import { z } from "zod";

import { defineQuery } from "@/lib/kernel/operation";

import { obstacleTo, reportsOfLiveWorkers } from "./workers";

const obstacle = z.object({ cause: z.string(), remedy: z.string() }).nullable();

const sandboxHealth = z.object({ workers: z.number(), javascript: obstacle, python: obstacle });

export type SandboxHealth = z.output<typeof sandboxHealth>;

export const getSandboxHealth = defineQuery({
  name: "sandbox.get",
  summary: "Say how many workers there are, and what keeps them from running a language.",
  route: "GET /sandbox",
  permission: "signedIn",
  input: z.object({}),
  output: sandboxHealth,
  async handle(_, { db }) {
    const reports = await reportsOfLiveWorkers(db);
    return {
      workers: reports.length,
      javascript: obstacleTo("javascript", reports),
      python: obstacleTo("python", reports),
    };
  },
});
