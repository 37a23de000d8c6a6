import type { Db } from "@/lib/platform/database/database";
import type { ErrorCode } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";

import type { Actor } from "./actor";

/** What an audit row records. Only names and digests: never a run's input or result, or a secret. */
export interface AuditFacts {
  target: string;
  namespace?: string | null;
  skill?: string;
  before?: JsonObject;
  after?: JsonObject;
  refusal?: ErrorCode;
  /** The actor's email address, for an action that itself signs them in. */
  by?: string;
}

function nameOf(actor: Actor): string {
  return actor.kind === "person" ? actor.email : actor.kind === "system" ? actor.name : "anonymous";
}

/** Takes the transaction of the change that it records, so that neither can commit without the other. */
export async function recordAudit(
  tx: Db,
  actor: Actor,
  action: string,
  ...rows: AuditFacts[]
): Promise<void> {
  const token = actor.kind === "person" && actor.token ? `${actor.token.name} (${actor.token.id})` : null;
  const data = rows.map(({ by, ...facts }) => ({ actor: by ?? nameOf(actor), token, action, ...facts }));
  if (data.length !== 1) {
    await tx.auditEvent.createMany({ data });
    return;
  }
  // Every change writes one row, and plain SQL takes half of Prisma's time.
  const { actor: name, target, namespace, skill, refusal, before, after } = data[0]!;
  await tx.$executeRaw`
    INSERT INTO audit_events (actor, token, action, target, namespace, skill, refusal, before, after)
    VALUES (${name}, ${token}, ${action}, ${target}, ${namespace}, ${skill}, ${refusal},
      ${before && JSON.stringify(before)}, ${after && JSON.stringify(after)})`;
}

const READ_WINDOW_MS = 3_600_000;

/** Audits a read, or a refused read, of someone else's data. At most once an hour, because an open page keeps polling. */
export async function recordRead(db: Db, reader: Actor, action: string, facts: AuditFacts): Promise<void> {
  const recent = { gt: new Date(Date.now() - READ_WINDOW_MS) };
  const isRecorded = await db.auditEvent.findFirst({
    where: { target: facts.target, namespace: facts.namespace, actor: nameOf(reader), action, at: recent },
    select: { id: true },
  });
  if (!isRecorded) await recordAudit(db, reader, action, facts);
}
