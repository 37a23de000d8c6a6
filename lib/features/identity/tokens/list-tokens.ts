import { z } from "zod";

import { permissionObstacle } from "@/lib/platform/kernel/access";
import { email, flag, personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";
import { ACTIVE_ADMINS } from "@/lib/platform/kernel/people";

import { tokenView } from "../internal/token-view";

export const listTokens = defineQuery({
  name: "tokens.list",
  summary: "List your own API tokens or, as an instance admin or auditor, anyone's.",
  route: "GET /tokens",
  permission: "signedIn",
  input: z.object({
    owner: email.optional().describe("Whose tokens. Yours by default"),
    all: flag.default(false).describe("Everyone's tokens"),
    ...byOffset,
  }),
  output: pageOf(
    tokenView.extend({
      owner: personView,
      maker: personView.nullable().describe("Who created a service account's token"),
      app: z
        .object({ redirectUris: z.array(z.string()) })
        .nullable()
        .describe("For an app that signed in with OAuth"),
      suspended: z
        .boolean()
        .describe("The token is refused, because its maker is no longer an instance admin"),
    }),
  ),
  async handle({ owner, all, limit, cursor }, { db, person }) {
    const ownerEmail = owner ?? (all ? undefined : person.email);
    const obstacle = ownerEmail !== person.email && permissionObstacle(person, "people.read", null);
    if (obstacle) throw obstacle;
    const tokens = await db.apiToken.findMany({
      where: { user: { email: ownerEmail }, revokedAt: null },
      include: {
        user: { select: { name: true, email: true } },
        maker: { select: { name: true, email: true } },
        client: true,
      },
      orderBy: [{ createdAt: "desc" }, { id: "asc" }],
      skip: cursor,
      take: limit + 1,
    });
    const admins = await db.user.findMany({ where: ACTIVE_ADMINS, select: { id: true } });
    return toPage(
      tokens.map((token) => ({
        ...token,
        owner: token.user,
        app: token.client,
        suspended: token.makerId !== null && !admins.some(({ id }) => id === token.makerId),
      })),
      limit,
      () => cursor + limit,
    );
  },
});
