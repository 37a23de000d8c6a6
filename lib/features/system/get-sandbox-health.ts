import { z } from "zod";

import type { Language } from "@/lib/engine/bundle/manifest/executor";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { liveMachines } from "./shared/workers";

const obstacle = z.object({ cause: messageView, remedy: messageView }).nullable();

const sandboxHealth = z.object({ workers: z.number(), javascript: obstacle, python: obstacle });

export type SandboxHealth = z.output<typeof sandboxHealth>;

export const getSandboxHealth = defineQuery({
  name: "sandbox.get",
  summary: "Get the number of workers, and the cause if none of them can run a language.",
  route: "GET /sandbox",
  permission: "signedIn",
  tokenScope: "read",
  input: z.object({}),
  output: sandboxHealth,
  async handle(_, { db }) {
    const machines = await liveMachines(db);
    const obstacleTo = (language: Language) =>
      (machines.every(({ sandbox }) => sandbox[language]) && machines[0]?.sandbox[language]) || null;
    return { workers: machines.length, javascript: obstacleTo("javascript"), python: obstacleTo("python") };
  },
});
