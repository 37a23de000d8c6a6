import { z } from "zod";

import { notify } from "@/lib/features/notifications/shared/notify";
import { can } from "@/lib/platform/kernel/access";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { stopTokenWork } from "../internal/stop-token-work";
import { tokenView } from "../internal/token-view";

export const revokeToken = defineMutation({
  name: "tokens.revoke",
  summary:
    "Revoke your own token or, as an admin, anyone's. Its unfinished runs are cancelled and its schedules stop.",
  route: "DELETE /tokens/{id}",
  permission: "signedIn",
  input: z.object({ id }),
  output: tokenView,
  async handle({ id }, { tx, authorize, person }) {
    // A service account's tokens are held by different people, so one of them can revoke only itself.
    const own = person.token?.makerId
      ? { AND: { id: person.token.id } }
      : { OR: [{ userId: person.id }, { makerId: person.id }] };
    const owner = can(person, "people.manage", null) ? {} : own;
    const found = await tx.apiToken.findUnique({ where: { id, revokedAt: null, ...owner } });
    const token = await authorize(found && { ...found, namespace: null });
    await stopTokenWork(
      tx,
      await tx.apiToken.update({ where: { id }, data: { revokedAt: new Date() } }),
      person,
    );
    const holderId = token.makerId ?? token.userId;
    if (holderId !== person.id)
      await notify(tx, [holderId], {
        namespace: null,
        title: msg("token_revoked_by_admin", "{admin} revoked your API token “{name}”", {
          admin: person.name,
          name: token.name,
        }),
        link: token.makerId ? "/settings/tokens?all=true" : "/settings/tokens",
      });
    return { result: token, audit: { before: { name: token.name } } };
  },
});
