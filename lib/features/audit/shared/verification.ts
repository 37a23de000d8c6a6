import { z } from "zod";

import { databaseNow, type Db } from "@/lib/platform/database/database";
import { readInstanceValue, saveInstanceValue } from "@/lib/platform/database/instance-values";
import { readStored } from "@/lib/platform/json/stored-json";
import { type Message, msg, sentences } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";
import { storedMessage } from "@/lib/platform/messages/stored";

import { BREAK_CAUSES } from "../internal/find-break";

const VALUE_NAME = "last verification";

export const verification = z.object({
  intact: z.boolean(),
  /** The number of events in valid seals. */
  sealed: z.number(),
  /** The number of events that are not sealed yet, and so can't be checked. */
  unsealed: z.number(),
  firstBroken: z.string().nullable(),
  cause: z.enum(BREAK_CAUSES).nullable(),
  message: messageView.nullable(),
});

export type Verification = z.output<typeof verification>;

export const lastVerification = verification.extend({ at: z.coerce.date(), by: z.string() });
const storedVerification = lastVerification.extend({ message: storedMessage.nullable() });

export async function saveVerification(
  db: Db,
  by: string,
  found: z.input<typeof verification>,
): Promise<void> {
  await saveInstanceValue(db, VALUE_NAME, JSON.stringify({ ...found, by, at: await databaseNow(db) }));
}

export async function readLastVerification(db: Db) {
  return readStored(storedVerification.nullable(), await readInstanceValue(db, VALUE_NAME));
}

/** The warning to show with any data from the log. Null unless the last verification failed. */
export async function readVerificationWarning(db: Db): Promise<Message | null> {
  const last = await readLastVerification(db);
  if (!last || last.intact) return null;
  const day = last.at.toISOString().slice(0, 10);
  return sentences(
    msg("audit_log_failed_verification", "The audit log failed verification on {day}.", { day }),
    last.message,
  );
}
