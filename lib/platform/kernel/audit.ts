import { type Db, Prisma } from "@/lib/platform/database/database";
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
  // Nearly every change writes one row, and plain SQL takes half of Prisma's time.
  if (rows.length === 1) await tx.$executeRaw(auditInsert(actor, action, rows[0]!));
  else await tx.auditEvent.createMany({ data: rows.map((facts) => toRow(actor, action, facts)) });
}

function toRow(actor: Actor, action: string, { by, ...facts }: AuditFacts) {
  const token = actor.kind === "person" && actor.token ? `${actor.token.name} (${actor.token.id})` : null;
  return { actor: by ?? nameOf(actor), token, action, ...facts };
}

/** It ends in a SELECT, so that a change can add a FROM and record itself in its own statement. */
export function auditInsert(by: Actor, action: string, facts: AuditFacts): Prisma.Sql {
  const { actor, token, target, namespace, skill, refusal, before, after } = toRow(by, action, facts);
  return Prisma.sql`
    INSERT INTO audit_events (actor, token, action, target, namespace, skill, refusal, before, after)
    SELECT ${actor}, ${token}, ${action}, ${target}, ${namespace}, ${skill}, ${refusal},
      ${before && JSON.stringify(before)}::jsonb, ${after && JSON.stringify(after)}::jsonb`;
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
