import { z } from "zod";

import { Prisma, queryPlain } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { defineQuery } from "@/lib/platform/kernel/operation";
import type { Permission } from "@/lib/platform/kernel/roles";

const openKinds = z.object({ approvals: z.boolean(), reviews: z.boolean(), proposals: z.boolean() });

/** Every page counts what its reader has to decide. This one statement spares it the lists that would be empty. */
export const checkInbox = defineQuery({
  name: "approvals.checkInbox",
  summary:
    "Tell which kinds of request are open in the namespaces where you decide them, or in all that you see.",
  permission: "skills.read",
  input: z.object({ everywhere: z.boolean().default(false) }),
  output: openKinds,
  async handle({ everywhere }, { db, person }) {
    const where = (permission: Permission) =>
      namespacesWhere(person, everywhere ? "skills.read" : permission);
    const [open] = await queryPlain<[z.output<typeof openKinds>]>(
      db,
      Prisma.sql`
      SELECT
        EXISTS (SELECT FROM runs WHERE status = 'waiting_approval' AND split_part(skill_id, '/', 1) = ANY(${where("runs.decide")})) AS approvals,
        EXISTS (SELECT FROM versions WHERE state = 'in_review' AND split_part(skill_id, '/', 1) = ANY(${where("versions.review")})) AS reviews,
        EXISTS (SELECT FROM drafts WHERE status = 'proposed' AND namespace = ANY(${where("skills.publish")})) AS proposals`,
    );
    return open;
  },
});
