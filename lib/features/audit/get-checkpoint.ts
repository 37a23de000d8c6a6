import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { publicKeyOf, signingKey } from "./internal/seals";
import { readVerificationWarning } from "./shared/verification";

export const getCheckpoint = defineQuery({
  name: "audit.getCheckpoint",
  summary: "Get the newest seal and the public key, to keep somewhere that the database's owner can't reach.",
  route: "GET /audit/checkpoint",
  permission: "audit.read",
  input: z.object({}),
  output: z.object({
    /** Null until a worker has made the first seal. */
    seal: z
      .object({
        number: z.number(),
        at: z.date(),
        total: z.number(),
        hash: z.string(),
        signature: z.string(),
      })
      .nullable(),
    publicKey: z.string(),
    unsealed: z.number(),
    warning: messageView.nullable(),
  }),
  async handle(_, { db, authorize }) {
    await authorize({ namespace: null });
    return {
      seal: await db.auditSeal.findFirst({
        orderBy: { number: "desc" },
        omit: { eventIds: true, eventHashes: true },
      }),
      publicKey: publicKeyOf(await signingKey()),
      unsealed: await db.unsealedEvent.count(),
      warning: await readVerificationWarning(db),
    };
  },
});
