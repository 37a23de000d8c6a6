import { z } from "zod";

import { defineMutation } from "@/lib/platform/kernel/operation";

import { endSessions } from "../shared/sessions";

export const signOutEverywhere = defineMutation({
  name: "sessions.endAll",
  summary: "Sign out of every browser, this one included. API tokens remain valid.",
  permission: "signedIn",
  consoleOnly: true,
  input: z.object({ everywhere: z.literal(true) }),
  output: z.null(),
  async handle(_, { tx, person }) {
    await endSessions(tx, person.id);
    return { result: null, audit: { target: person.email } };
  },
});
