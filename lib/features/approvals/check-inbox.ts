import { z } from "zod";

import { queryPrepared } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { defineQuery } from "@/lib/platform/kernel/operation";

const openKinds = z.object({ approvals: z.boolean(), reviews: z.boolean(), proposals: z.boolean() });

const OPEN_KINDS = `
  SELECT
    EXISTS (SELECT FROM runs WHERE status = 'waiting_approval' AND split_part(skill_id, '/', 1) = ANY($1)) AS approvals,
    EXISTS (SELECT FROM versions WHERE state = 'in_review' AND split_part(skill_id, '/', 1) = ANY($2)) AS reviews,
    EXISTS (SELECT FROM drafts WHERE status = 'proposed' AND namespace = ANY($3)) AS proposals`;

/** Every page counts what its reader has to decide. This one statement spares it the lists that would be empty. */
export const checkInbox = defineQuery({
  name: "approvals.checkInbox",
  summary: "Tell which kinds of request are open in the namespaces where you decide them.",
  permission: "skills.read",
  input: z.object({}),
  output: openKinds,
  async handle(_, { person }) {
    const [open] = await queryPrepared<z.output<typeof openKinds>>("open kinds", OPEN_KINDS, [
      namespacesWhere(person, "runs.decide"),
      namespacesWhere(person, "versions.review"),
      namespacesWhere(person, "skills.publish"),
    ]);
    return open!;
  },
});
