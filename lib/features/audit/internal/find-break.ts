// Walks the seals in order, a few thousand events at a time, so that memory doesn't grow with the log.

import { createPublicKey } from "node:crypto";

import type { AuditEvent, AuditSeal, Db } from "@/lib/platform/database/database";
import { type Message, msg } from "@/lib/platform/messages/message";

import { HASH_BYTES, hashOfEvent, hashOfSeal, hasValidSignature, signingKey } from "./seals";
import { describeShifts, lastSealBeforeUtc, shiftTime, ZONE_OFFSETS } from "./zone-shift";

export const BREAK_CAUSES = ["edited", "removed", "reordered", "added", "seal", "checkpoint"] as const;

export interface LogBreak {
  /** Null if no single event is at fault. */
  eventId: bigint | null;
  cause: (typeof BREAK_CAUSES)[number];
  message: Message;
}

const SEALS_PER_PAGE = 500;
const EVENTS_PER_PAGE = 2000;

/** `sealed` counts the events in valid seals before the first break. `note` is only set for an intact log. */
export async function findBreak(
  db: Db,
): Promise<{ sealed: number; broken: LogBreak | null; note?: Message | null }> {
  const key = createPublicKey(await signingKey());
  let last = { number: 0, total: 0, hash: "" };
  const mayBeShifted = await lastSealBeforeUtc(db);
  const offsets = new Set<number>();
  let lastShifted = 0;
  for (
    let seals = await readSealsAfter(db, 0);
    seals.length > 0;
    seals = await readSealsAfter(db, last.number)
  ) {
    const ids = seals.flatMap(({ eventIds }) => eventIds);
    const rows = await db.$queryRaw<
      AuditEvent[]
    >`SELECT * FROM audit_events WHERE id = ANY(${ids}::bigint[])`;
    const events = new Map(rows.map((event) => [event.id, event]));
    for (const seal of seals) {
      const candidates = seal.number <= mayBeShifted ? [0, ...offsets, ...ZONE_OFFSETS] : [0];
      const offset = candidates.find(
        (minutes) => seal.hash === hashOfSeal(shiftTime(seal, minutes), last.hash),
      );
      const isValid = offset !== undefined && hasValidSignature(shiftTime(seal, offset), key);
      const broken = isValid
        ? await findChangedEvent(db, seal, events, offset)
        : brokenSeal(seal, last.number);
      if (broken) return { sealed: last.total, broken };
      if (offset) {
        offsets.add(offset);
        lastShifted = seal.number;
      }
      last = seal;
    }
  }
  return {
    sealed: last.total,
    broken: await findEventOutsideSeals(db),
    note: describeShifts(offsets, lastShifted),
  };
}

async function readSealsAfter(db: Db, number: number): Promise<AuditSeal[]> {
  const sizes = await db.$queryRaw<{ size: number | null }[]>`
    SELECT cardinality(event_ids) AS size FROM audit_seals WHERE number > ${number} ORDER BY number LIMIT ${SEALS_PER_PAGE}`;
  let events = 0;
  const take = sizes.filter(({ size }, at) => (events += size ?? 0) <= EVENTS_PER_PAGE || at === 0).length;
  return db.auditSeal.findMany({ where: { number: { gt: number } }, orderBy: { number: "asc" }, take });
}

function brokenSeal({ number, eventIds }: AuditSeal, previous: number): LogBreak {
  const eventId = eventIds[0] ?? null;
  const message =
    number === previous + 1
      ? msg(
          "audit_seal_altered",
          "Seal {number} was altered, so the log can't be trusted from that point on.",
          { number },
        )
      : msg(
          "audit_seal_removed",
          "Seal {number} was removed, so the log can't be trusted from that point on.",
          { number: previous + 1 },
        );
  return { eventId, cause: "seal", message };
}

async function findChangedEvent(
  db: Db,
  { eventIds, eventHashes }: AuditSeal,
  events: Map<bigint, AuditEvent>,
  offset: number,
): Promise<LogBreak | null> {
  for (const [at, eventId] of eventIds.entries()) {
    const event = events.get(eventId);
    if (!event)
      return {
        eventId,
        cause: "removed",
        message: msg("audit_event_removed", "Event {id} was removed.", { id: String(eventId) }),
      };
    const hash = hashOfEvent(shiftTime(event, offset));
    if (hash?.equals(eventHashes.subarray(at * HASH_BYTES, (at + 1) * HASH_BYTES))) continue;
    const [original] = await db.$queryRaw<{ id: bigint }[]>`
      SELECT event_ids[1 + place / ${HASH_BYTES}] AS id FROM audit_seals, position(${hash}::bytea IN event_hashes) place
      WHERE place > 0 LIMIT 1`;
    return original
      ? {
          eventId,
          cause: "reordered",
          message: msg("audit_event_moved", "Event {moved} was moved to the position of event {id}.", {
            moved: String(original.id),
            id: String(eventId),
          }),
        }
      : {
          eventId,
          cause: "edited",
          message: msg("audit_event_edited", "Event {id} was edited.", { id: String(eventId) }),
        };
  }
  return null;
}

/** One statement, so that an event being sealed right now is seen as either sealed or unsealed. */
async function findEventOutsideSeals(db: Db): Promise<LogBreak | null> {
  const [{ eventId }] = await db.$queryRaw<[{ eventId: bigint | null }]>`
    SELECT min(id) AS "eventId" FROM (
      SELECT id FROM audit_events EXCEPT SELECT id FROM unsealed_events EXCEPT SELECT unnest(event_ids) FROM audit_seals
    ) AS stray`;
  if (eventId === null) return null;
  const message = msg(
    "audit_event_added",
    "Event {id} is not in any seal. It was added directly to the database, or its seal was removed.",
    { id: String(eventId) },
  );
  return { eventId, cause: "added", message };
}
