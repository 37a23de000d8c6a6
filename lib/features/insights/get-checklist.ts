import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { PEOPLE_ONLY } from "@/lib/platform/kernel/service-accounts";

const checklist = z.object({
  ranSkill: z.boolean(),
  approvedRun: z.boolean(),
  published: z.boolean(),
  invited: z.boolean(),
});

export type Checklist = z.output<typeof checklist>;

export const getChecklist = defineQuery({
  name: "checklist.get",
  summary: "Get your progress through the setup checklist.",
  route: "GET /checklist",
  permission: "people.manage",
  input: z.object({}),
  output: checklist,
  async handle(_, { db, authorize, person }) {
    await authorize({ namespace: null });
    const any = { take: 1 };
    return {
      ranSkill:
        (await db.run.count({
          where: { requesterId: person.id, status: "succeeded", approval: null },
          ...any,
        })) > 0,
      approvedRun:
        (await db.approvalDecision.count({ where: { deciderId: person.id, decision: "approve" }, ...any })) >
        0,
      published: (await db.version.count({ where: { publisherId: person.id }, ...any })) > 0,
      invited:
        (await db.invitation.count({ where: { inviterId: person.id } })) +
          (await db.user.count({ where: PEOPLE_ONLY })) >
        1,
    };
  },
});
