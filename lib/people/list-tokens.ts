import { z } from "zod";

import { defineQuery } from "@/lib/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/kernel/paging";

import { tokenView } from "./token-view";

export const listTokens = defineQuery({
  name: "tokens.list",
  summary: "List your own API tokens.",
  route: "GET /tokens",
  permission: "signedIn",
  input: z.object(byOffset),
  output: pageOf(tokenView),
  async handle(paging, { db, person }) {
    const tokens = await db.apiToken.findMany({
      where: { userId: person.id, revokedAt: null },
      orderBy: { createdAt: "desc" },
    });
    return sliceToPage(tokens, paging);
  },
});
