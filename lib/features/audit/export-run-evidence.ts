// Uses only the audit log, which is sealed and never pruned.

import { z } from "zod";

import { describeDenial, describeLimitReached } from "@/lib/features/approvals/policies/shared/describe-rule";
import { appliedRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import { STATUS_LABELS } from "@/lib/features/runs/shared/status-labels";
import type { AuditEvent, Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";
import { translatorOf } from "@/lib/platform/kernel/actor";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { exportFormat, exportView } from "@/lib/platform/kernel/table-export";
import { type Message, phrase, sentences } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

import { buildEventFilter, period, readEventPages } from "./internal/event-filters";
import { exportFromLog, mapPages } from "./internal/export-from-log";
import { eventDetails } from "./shared/event-view";

const factsOf = (event?: AuditEvent) => eventDetails.parse(event?.after) ?? {};

const approverList = z.array(z.record(z.string(), z.unknown())).optional();

const DECIDING = ["runs.decide", "standingApprovals.use", "runs.applyPolicy"];
const WAITING = "waiting_approval";

/** A person's reason, or why a policy denied the run. Events from before denials had keys hold an English `reason`. */
function reasonIn({ reason, denial, rule, hasFailed }: Record<string, unknown>, t: Translator): unknown {
  if (!denial) return reason ?? null;
  const applied = appliedRule.parse(rule);
  const { limitReached } = applied;
  return t(
    sentences(
      describeDenial(applied, hasFailed === true),
      limitReached && describeLimitReached(limitReached),
    ),
  );
}

/** `events` are the run's own, oldest first. */
function toEvidence(requested: AuditEvent, events: AuditEvent[], grants: AuditEvent[], t: Translator) {
  // Take the first decision that ended the last wait, so that a person's decision appended later can't replace it.
  const lastWait = events.findLastIndex(
    (event) => factsOf(event).status === WAITING || event.action === "runs.applyPolicy",
  );
  const decided = events
    .slice(Math.max(lastWait, 0))
    .find((event) => DECIDING.includes(event.action) && factsOf(event).status !== WAITING);
  const [request, decision] = [factsOf(requested), factsOf(decided)];
  const isStanding = decided?.action === "standingApprovals.use";
  const isByRule = decided?.action === "runs.applyPolicy";
  const byRule = decision.outcome === "allow" ? "approve" : "reject";
  const decisions = decisionsAmong(events, grants, t);
  const approvers = decisions.filter(
    (each) => each.decision === "approve" && each.digest === decision.digest && !each.lapsed,
  );
  const isApproved = isStanding || decision.decision === "approve";
  return {
    run: requested.target,
    askedAt: requested.at,
    skill: requested.skill,
    version: request.version,
    inputDigest: request.inputDigest,
    requester: requested.actor,
    token: requested.token,
    decision: isStanding ? "approve" : isByRule ? byRule : (decision.decision ?? null),
    approver: isStanding ? decision.approver : isByRule ? null : (decided?.actor ?? null),
    decidedAt: decided?.at ?? null,
    reason: reasonIn(decision, t),
    digest: decision.digest ?? events.map(factsOf).findLast(({ digest }) => digest)?.digest ?? null,
    selfConfirmed: decision.selfConfirmed ?? false,
    beyondPreview: decision.beyondPreview ?? false,
    standingApproval: decision.standingApproval ?? null,
    effects: effectsAmong(events),
    status: factsOf(events.findLast((event) => "status" in factsOf(event))).status,
    events: events.map(({ id }) => String(id)).join(" "),

    tokenMaker: request.tokenMaker ?? null,
    rule: factsOf(events.findLast(({ action }) => action === "runs.applyPolicy")).rule ?? null,
    decisions,
    approvers: isApproved ? approvers.map(({ approver }) => String(approver)).join(" ") : null,
  };
}

/** Every decision in every round, each with the digest that was shown and the rule that applied then. */
function decisionsAmong(events: AuditEvent[], grants: AuditEvent[], t: Translator) {
  const decisions: Record<string, unknown>[] = [];
  let rule: unknown = null;
  for (const event of events) {
    const { digest, round = 1, ...facts } = factsOf(event);
    if (event.action === "runs.applyPolicy") rule = facts.rule;
    const grant =
      event.action === "standingApprovals.use" &&
      grants.map(factsOf).find(({ standingApproval }) => standingApproval === facts.standingApproval);
    const add = (decision: unknown, { approver = null, viaGroup = null }: Record<string, unknown>) =>
      decisions.push({
        round,
        digest,
        rule,
        decision,
        approver,
        viaGroup,
        at: event.at.toISOString(),
        reason: reasonIn(facts, t),
        lapsed: false,
        // Those who gave a standing approval were shown the schedule's dry run, and not this run.
        ...(grant && { standingApproval: grant.standingApproval, standingDigest: grant.digest }),
      });

    if (event.action === "runs.decide") add(facts.decision, { ...facts, approver: event.actor });
    else if (event.action === "runs.applyPolicy" && facts.status !== WAITING) add(facts.outcome, {});
    else if (event.action === "standingApprovals.use")
      // 0.1.0 logged one approver.
      for (const each of approverList.parse(facts.approvers) ?? [facts]) add("approve", each);
    else if (event.action === "runs.lapseDecision") {
      const lapsed = decisions.findLast((each) => each.approver === facts.approver && each.digest === digest);
      if (lapsed) lapsed.lapsed = true;
    }
  }
  return decisions;
}

/** An effect is logged before it is sent. If its worker died then, no outcome follows. */
function effectsAmong(events: AuditEvent[]) {
  const factsOfEach = (name: string) => events.filter(({ action }) => action === name).map(factsOf);
  const outcomes = groupBy(factsOfEach("runs.effectOutcome"), ({ effect }) => effect);
  return factsOfEach("runs.effect").map(({ capability, target, effect }) => {
    const { outcome = "unknown", refused = [] } = outcomes.get(effect)?.[0] ?? {};
    return { capability, target, outcome, refused };
  });
}

/** New columns go last, so that the others of a CSV file stay in place. */
const COLUMNS: Record<keyof ReturnType<typeof toEvidence>, Message> = {
  run: phrase("Run ID"),
  askedAt: phrase("Requested at"),
  skill: phrase("Skill"),
  version: phrase("Version"),
  inputDigest: phrase("Input digest"),
  requester: phrase("Requester"),
  token: phrase("Token"),
  decision: phrase("Decision"),
  approver: phrase("Approver"),
  decidedAt: phrase("Decided at"),
  reason: phrase("Reason"),
  digest: phrase("Approval digest"),
  selfConfirmed: phrase("Confirmed by the requester"),
  beyondPreview: phrase("Approved beyond the preview"),
  standingApproval: phrase("Standing approval"),
  effects: phrase("Effects"),
  status: phrase("Status"),
  events: phrase("Audit events"),
  tokenMaker: phrase("Token created by"),
  rule: phrase("Approval rule"),
  decisions: phrase("All decisions"),
  approvers: phrase("All approvers"),
};

const DECISION_LABELS = { approve: phrase("Approved"), reject: phrase("Rejected") };

export const exportRunEvidence = defineQuery({
  name: "audit.exportRuns",
  summary:
    "Download every high-risk run that was requested in a period, with who approved it and what it did.",
  route: "GET /audit/evidence/runs",
  permission: "audit.read",
  input: z.object({ ...period, format: exportFormat }),
  output: exportView,
  async handle(input, { db, person }) {
    const inPeriod = await buildEventFilter(db, person, { ...input, outcome: "done" });
    // Searched in the JSON on purpose: no seal would cover a column that copied it.
    const highRisk = { after: { path: ["needsApproval"], equals: true }, target: { startsWith: "run_" } };
    return exportFromLog({ db, person }, "audit.exportRuns", input, {
      name: "high-risk-runs",
      columns: COLUMNS,
      labels: { decision: DECISION_LABELS, status: STATUS_LABELS },
      pages: mapPages(readEventPages(db, { ...inPeriod, ...highRisk }), (page) =>
        loadEvidence(db, page, translatorOf(person)),
      ),
    });
  },
});

async function loadEvidence(db: Db, requests: AuditEvent[], t: Translator) {
  const runIds = requests.map(({ target }) => target);
  const events = await db.auditEvent.findMany({
    where: { target: { in: runIds }, refusal: null, action: { not: "runs.read" } },
    orderBy: { id: "asc" },
  });
  const schedules = events.flatMap((event) =>
    event.action === "standingApprovals.use" ? [z.string().parse(factsOf(event).schedule)] : [],
  );
  const grants = await db.auditEvent.findMany({
    where: { target: { in: [...new Set(schedules)] }, refusal: null, action: "standingApprovals.grant" },
    orderBy: { id: "asc" },
  });
  const byRun = groupBy(events, ({ target }) => target);
  return requests.map((found) => {
    const own = byRun.get(found.target)!;
    // A run that a policy held back only after it was queued is found by that later event.
    const requested =
      found.action === "runs.applyPolicy" ? own.find((each) => "inputDigest" in factsOf(each)) : found;
    return toEvidence(requested ?? found, own, grants, t);
  });
}
