// Audit events for the history's runs, so that the audit log agrees with the usage metrics.

import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import { database } from "@/lib/platform/database/database";
import { insertRows } from "@/lib/platform/database/insert-rows";
import { digestOf } from "@/lib/platform/digest";
import { groupBy } from "@/lib/platform/group-by";
import type { JsonObject } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { DAY_MS } from "@/lib/platform/kernel/days";

import { firstEventId } from "./backdate";

/** The first ids of each day are reserved for the real events of `runBackdated`. */
const RESERVED_IDS_PER_DAY = 100;

export async function writePastEvents(): Promise<void> {
  const now = Date.now();
  const events = (await loadUnauditedRuns()).flatMap(eventsOf).toSorted((a, b) => +a.at - +b.at);
  const byAge = groupBy(events, ({ at }) => Math.ceil((now - +at) / DAY_MS));
  const numbered = [...byAge].flatMap(([days, ofDay]) =>
    ofDay.map((event, n) => ({ ...event, id: firstEventId(days) + RESERVED_IDS_PER_DAY + n })),
  );
  await insertRows(database(), "audit_events", numbered);
}

async function loadUnauditedRuns() {
  const db = database();
  const audited = await db.auditEvent.findMany({ distinct: "target", select: { target: true } });
  return db.run.findMany({
    where: { id: { notIn: audited.map(({ target }) => target) }, finishedAt: { not: null } },
    include: {
      requester: { select: { email: true } },
      token: { select: { id: true, name: true } },
      version: { select: { number: true } },
      approval: { include: { decider: { select: { email: true } } } },
      effects: true,
    },
  });
}

function eventsOf(run: Awaited<ReturnType<typeof loadUnauditedRuns>>[number]) {
  const { skillId: skill, approval, token, status, inputDigest, result, errorCode } = run;
  const scope = { target: run.id, namespace: namespaceOf(skill), skill };
  const event = (at: Date, action: string, after: JsonObject, more = {}) => ({
    ...scope,
    at,
    actor: SKILLYARD.name,
    action,
    after,
    ...more,
  });
  const [end, before] = [run.finishedAt!, { status: "waiting_approval" }];
  const events = [
    event(
      run.createdAt,
      "runs.start",
      {
        status: "queued",
        version: run.version.number,
        inputDigest,
        dryRun: false,
        needsApproval: !!approval,
      },
      { actor: run.requester.email, token: token && `${token.name} (${token.id})` },
    ),
  ];
  if (approval?.decision) {
    const { decision, digest, reason, decider, decidedAt } = approval;
    const after = { status: decision === "approve" ? "queued" : status, decision, digest, reason };
    events.push(event(decidedAt!, "runs.decide", after, { before, actor: decider!.email }));
  }
  if (status === "expired") events.push(event(end, "runs.expire", { status }, { before }));
  for (const { id, capability, targets, outcome } of run.effects) {
    const after = { capability, target: targets.join(", "), effect: String(id) };
    events.push(
      event(end, "runs.effect", after),
      event(end, "runs.effectOutcome", { ...after, outcome, refused: [] }),
    );
  }
  if (run.attempts > 0) {
    const outcome: JsonObject = errorCode
      ? { error: errorCode }
      : { resultDigest: digestOf(parseJson(result!)) };
    events.push(event(end, "runs.finish", { status, ...outcome }));
  }
  return events;
}
