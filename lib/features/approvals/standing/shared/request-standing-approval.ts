import { notify } from "@/lib/features/notifications/shared/notify";
import { withSkill } from "@/lib/features/registry/shared/versions";
import { countsAsRequester } from "@/lib/features/runs/shared/requester";
import { isHighRisk } from "@/lib/features/runs/shared/start-rule";
import { type StoredRun, unsafeGetRun } from "@/lib/features/runs/shared/stored-run";
import { originOf, type StoredSchedule } from "@/lib/features/schedules/shared/stored-schedule";
import type { Db } from "@/lib/platform/database/database";
import { can } from "@/lib/platform/kernel/access";
import { peopleWithPermission } from "@/lib/platform/kernel/people";
import { msg } from "@/lib/platform/messages/message";

import { forecastVerdict } from "../../policies/shared/forecast";
import { requesterOf } from "../../policies/shared/judge-run";
import { isNamedBy } from "../../policies/shared/named-approvers";
import type { AppliedRule } from "../../policies/shared/policy-rule";
import { rulesFor } from "../../policies/shared/skill-rules";

export async function requestStandingApproval(tx: Db, schedule: StoredSchedule): Promise<void> {
  const { id, name, owner, namespace } = schedule;
  const { dryRunId } = await tx.schedule.findUniqueOrThrow({ where: { id }, select: { dryRunId: true } });
  const dryRun = await unsafeGetRun(tx, dryRunId!);
  // The dry run has not finished yet, so assume that it will reach all of a chain's high-risk steps.
  const steps = Object.values(dryRun.pins ?? {}).flatMap((pin) =>
    "isHighRisk" in pin && pin.isHighRisk ? [pin] : [],
  );
  const rules = await findLikelyRules(
    tx,
    dryRun,
    steps.map(({ versionId }) => versionId),
  );
  const approvers = (await peopleWithPermission(tx, "runs.decide", namespace)).filter(
    (person) =>
      !countsAsRequester(person.id, originOf(schedule)) &&
      steps.every((step) => can(person, "runs.decide", step.namespace)) &&
      rules.some((rule) => !rule || isNamedBy(rule, person)),
  );
  if (rules.length === 0) return;
  await notify(
    tx,
    approvers.map((person) => ({ id: person.id, permission: "runs.decide" })),
    {
      kind: "approval_needed",
      namespace,
      title: msg("schedule_approval_needed", "{owner}'s schedule “{name}” needs approval", {
        owner: owner.name,
        name,
      }),
      body: msg(
        "schedule_approval_needed_help",
        "Each run will need approval unless you grant a standing approval.",
      ),
      link: `/schedules/${id}`,
    },
  );
}

/** The rules that may ask for approval of the run or its steps. Null stands for any approver. */
async function findLikelyRules(
  db: Db,
  run: StoredRun,
  stepVersionIds: string[],
): Promise<(AppliedRule | null)[]> {
  const requester = await requesterOf(db, run);
  const steps = await db.version.findMany({ where: { id: { in: stepVersionIds } }, ...withSkill });
  const rules: (AppliedRule | null)[] = [];
  for (const subject of [run, ...steps.map((version) => ({ version }))]) {
    const { outcome, rule } = await forecastVerdict(db, requester, subject);
    if (outcome === "ask") rules.push(rule);
    if (outcome !== "depends") continue;
    const asking = rulesFor(subject.version.skill).flatMap(({ rule }) =>
      rule.decision === "ask" ? [rule] : [],
    );
    rules.push(...(asking.length === 0 && isHighRisk(subject.version) ? [null] : asking));
  }
  return rules;
}
