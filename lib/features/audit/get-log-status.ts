import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";

import { lastVerification, readLastVerification } from "./shared/verification";

const logStatus = z.object({
  /** How many events are in seals, and when the newest was made. */
  sealed: z.number(),
  sealedAt: z.date().nullable(),
  unsealed: z.number(),
  lastVerification: lastVerification.nullable(),
});

export type LogStatus = z.output<typeof logStatus>;

export const getLogStatus = defineQuery({
  name: "audit.getStatus",
  summary:
    "Get how much of the audit log is sealed, and the result of the last verification. This doesn't start a verification.",
  route: "GET /audit/status",
  permission: "audit.read",
  input: z.object({}),
  output: logStatus,
  async handle(_, { db, authorize }) {
    await authorize({ namespace: null });
    const seal = await db.auditSeal.findFirst({
      orderBy: { number: "desc" },
      select: { at: true, total: true },
    });
    return {
      sealed: seal?.total ?? 0,
      sealedAt: seal?.at ?? null,
      unsealed: await db.unsealedEvent.count(),
      lastVerification: await readLastVerification(db),
    };
  },
});
