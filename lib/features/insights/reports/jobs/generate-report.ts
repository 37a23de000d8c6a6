import { notify } from "@/lib/features/notifications/shared/notify";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import type { Db } from "@/lib/platform/database/database";
import { defineJob } from "@/lib/platform/jobs/job";
import { loadPeople } from "@/lib/platform/kernel/people";
import { msg, phrase } from "@/lib/platform/messages/message";

import { type AuditedSkill, auditSkills } from "../internal/audit-skills";
import { FINISHED } from "../internal/report-view";
import type { StoredEntry } from "../shared/entry";
import { REPORT_DAYS } from "../shared/verdicts";

export const generateReport = defineJob({
  name: "reports.generate",
  summary: phrase("Generate the skill audits that were requested or scheduled."),
  due: (db) => db.report.findMany({ where: { madeAt: null }, select: { id: true, lastDay: true } }),
  prepare: ({ id, lastDay }, { db, signal, withConnection }) =>
    withConnection(async () =>
      (await db.report.count({ where: { id, madeAt: null } })) > 0 ? auditSkills(db, lastDay, signal) : null,
    ),
  async handle({ id, lastDay }, { tx, prepared: { entries, coverage } }) {
    const previous = await tx.report.findFirst({ where: FINISHED, orderBy: { number: "desc" } });
    const { count } = await tx.report.updateMany({
      where: { id, madeAt: null },
      data: { madeAt: new Date(), reporting: coverage.reporting, people: coverage.of },
    });
    if (count === 0) return;
    await storeEntries(tx, id, entries, previous?.id);
    await tx.$executeRaw`
      DELETE FROM follow_ups WHERE NOT EXISTS (
        SELECT FROM report_entries WHERE report_id = ${id} AND skill_id = follow_ups.skill_id AND follow_ups.rule = ANY(rules))`;
    const readers = await loadPeople(tx, {
      roles: { some: { role: { in: ["publisher", "auditor", "admin"] } } },
    });
    await notify(tx, readers, {
      kind: "report_ready",
      namespace: null,
      title: msg("report_ready", "A skill audit is ready"),
      body: msg("report_period", "The report covers the {days} days ending {lastDay}.", {
        days: REPORT_DAYS,
        lastDay,
      }),
      link: `/skill-audit/${id}`,
    });
    return { audit: { action: "reports.make", target: id, after: { skills: entries.length } } };
  },
});

async function storeEntries(tx: Db, reportId: string, entries: AuditedSkill[], previousId?: string) {
  const earlier = previousId
    ? await tx.reportEntry.findMany({
        where: { reportId: previousId },
        select: { skillId: true, verdict: true, rules: true },
      })
    : [];
  const previousOf = new Map(
    earlier.map(({ skillId, ...result }) => [skillId, result as StoredEntry["previous"]]),
  );
  await tx.reportEntry.createMany({
    data: entries.map((entry) => {
      const { skill, verdict, findings, now, before } = entry;
      const [rules, previous] = [findings.map(({ rule }) => rule), previousOf.get(skill) ?? null];
      return {
        reportId,
        skillId: skill,
        namespace: namespaceOf(skill),
        verdict,
        rules,
        newRules: previousId ? rules.filter((rule) => !previous?.rules.includes(rule)) : [],
        calls: now.calls,
        loads: now.loads,
        successRate: now.successRate,
        change: now.calls + now.loads - before.calls - before.loads,
        body: JSON.stringify({ ...entry, previous } satisfies StoredEntry),
      };
    }),
  });
}
