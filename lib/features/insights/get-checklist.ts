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
    const [done] = await db.$queryRaw<[Checklist]>`
      SELECT
        EXISTS (
          SELECT FROM runs WHERE requester_id = ${person.id} AND status = 'succeeded'
            AND NOT EXISTS (SELECT FROM approvals WHERE run_id = runs.id)
        ) AS "ranSkill",
        EXISTS (SELECT FROM approval_decisions WHERE decider_id = ${person.id} AND decision = 'approve') AS "approvedRun",
        EXISTS (SELECT FROM versions WHERE publisher_id = ${person.id}) AS published,
        EXISTS (SELECT FROM invitations WHERE inviter_id = ${person.id}) AS invited`;
    return { ...done, invited: done.invited || (await db.user.count({ where: PEOPLE_ONLY })) > 1 };
  },
});
