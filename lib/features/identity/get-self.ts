import { z } from "zod";

import { personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { tokenView } from "./internal/token-view";

export const getSelf = defineQuery({
  name: "people.getSelf",
  summary: "Get the current user and the limits of the current token.",
  route: "GET /me",
  permission: "signedIn",
  tokenScope: "read",
  input: z.object({}),
  output: personView.extend({
    token: tokenView.pick({ name: true, scope: true, namespaces: true }).nullable(),
  }),
  handle: async (_, { person }) => person,
});
