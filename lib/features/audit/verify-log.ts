import { z } from "zod";

import { database, type Db } from "@/lib/platform/database/database";
import { issue } from "@/lib/platform/errors/zod-errors";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";
import { withoutWording } from "@/lib/platform/messages/stored";

import { findBreak, type LogBreak } from "./internal/find-break";
import { sealEvents } from "./shared/seal-events";
import { readLastVerification, saveVerification, verification } from "./shared/verification";

export const verifyLog = defineQuery({
  name: "audit.verify",
  summary: "Check the whole audit log against its seals, and name the first event that was changed.",
  route: "GET /audit/verify",
  permission: "audit.read",
  input: z.object({
    checkpoint: z
      .string()
      .trim()
      .toLowerCase()
      .regex(
        /^[0-9a-f]{64}$/,
        issue(msg("field_not_checkpoint", "Must be a checkpoint's hash, which has 64 characters.")),
      )
      .optional()
      .describe("The hash of a checkpoint that you kept. The log must still lead through it."),
  }),
  output: verification,
  async handle({ checkpoint }, { db, authorize, person }) {
    await authorize({ namespace: null });
    const { sealed, broken: inLog, note } = await findBreak(db);
    const broken = inLog ?? (checkpoint ? await missingCheckpoint(db, checkpoint) : null);
    const found = {
      intact: !broken,
      sealed,
      unsealed: await db.unsealedEvent.count(),
      firstBroken: broken?.eventId?.toString() ?? null,
      cause: broken?.cause ?? null,
      message: broken?.message ?? note ?? null,
    };
    await database().$transaction(async (tx) => {
      // A truncated log looks intact without a checkpoint, so only a check with one clears that failure.
      const keepsFailure =
        found.intact && !checkpoint && (await readLastVerification(tx))?.cause === "checkpoint";
      if (!keepsFailure) await saveVerification(tx, person.email, found);
      const after = {
        ...found,
        message: found.message && withoutWording(found.message),
        checkpoint: checkpoint ?? null,
      };
      await recordAudit(tx, person, "audit.verify", { target: "audit-log", after });
    });
    // Seal this call's own event, or the next verification would always report one unsealed.
    await sealEvents();
    return found;
  },
});

async function missingCheckpoint(db: Db, hash: string): Promise<LogBreak | null> {
  if (await db.auditSeal.findFirst({ where: { hash }, select: { number: true } })) return null;
  const message = msg(
    "audit_checkpoint_missing",
    "No seal has this hash. If the checkpoint came from this instance, the log was truncated or rewritten after it was saved.",
  );
  return { eventId: null, cause: "checkpoint", message };
}
