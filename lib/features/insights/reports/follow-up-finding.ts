import { z } from "zod";

import { notify } from "@/lib/features/notifications/shared/notify";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { findPublisher } from "@/lib/features/registry/shared/owners";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { Refusal } from "@/lib/platform/errors/errors";
import { email, number } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { FINISHED } from "./internal/report-view";
import { rule as ruleName } from "./shared/entry";
import { RULES } from "./shared/verdicts";

export const followUpFinding = defineMutation({
  name: "findings.followUp",
  summary: "Assign or snooze a finding of the latest skill audit. What is left out stays as it is.",
  route: "PATCH /skills/{skill}/findings/{rule}",
  permission: "skills.publish",
  input: z.object({
    skill: skillId,
    rule: ruleName,
    assignee: email.nullish().describe("Null for nobody"),
    snoozeDays: number.int().min(0).max(366).optional().describe("0 ends a snooze"),
  }),
  output: z.object({ skill: z.string(), rule: ruleName }),
  async handle({ skill, rule, ...asked }, { tx, authorize, person }) {
    const { assignee, snoozeDays } = asked;
    const { namespace } = await authorize(unsafeFindVersion(tx, skill));
    const latest = await tx.report.findFirst({
      where: FINISHED,
      orderBy: { number: "desc" },
      select: { id: true, entries: { where: { skillId: skill }, select: { rules: true } } },
    });
    if (!latest?.entries[0]?.rules.includes(rule))
      throw new Refusal(
        "conflict",
        msg("finding_not_in_report", "The latest skill audit has no finding {rule} for {skill}.", {
          rule,
          skill,
        }),
      );
    const assignedPerson = assignee ? await findPublisher(tx, "assignee", assignee, namespace) : null;

    const where = { skillId_rule: { skillId: skill, rule } };
    const before = await tx.followUp.findUnique({ where });
    const changes = {
      ...(assignee !== undefined && { assigneeId: assignedPerson?.id ?? null }),
      ...(snoozeDays !== undefined && {
        snoozedUntil: snoozeDays > 0 ? new Date(Date.now() + snoozeDays * 86_400_000) : null,
      }),
    };
    await tx.followUp.upsert({ where, create: { ...where.skillId_rule, ...changes }, update: changes });
    if (assignedPerson && assignedPerson.id !== person.id && assignedPerson.id !== before?.assigneeId)
      await notify(tx, [assignedPerson.id], {
        namespace,
        title: msg("finding_assigned", "{name} assigned you a finding on {skill}", {
          name: person.name,
          skill,
        }),
        body: RULES[rule].title,
        link: `/skill-audit/${latest.id}/${skill}`,
      });
    return { result: { skill, rule }, audit: { after: { rule, ...asked } } };
  },
});
