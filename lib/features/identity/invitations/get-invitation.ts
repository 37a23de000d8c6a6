import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { findOpenInvitation, invitationView } from "../shared/invitations";

export const getInvitation = defineQuery({
  name: "invitations.get",
  summary: "Get the details of an invitation from its link.",
  permission: "anyone",
  input: z.object({ secret: id }),
  output: invitationView.extend({ hasAccount: z.boolean() }),
  async handle({ secret }, { db }) {
    const invitation = await findOpenInvitation(db, secret);
    const { email } = invitation;
    return { ...invitation, hasAccount: email !== null && (await db.user.count({ where: { email } })) > 0 };
  },
});
