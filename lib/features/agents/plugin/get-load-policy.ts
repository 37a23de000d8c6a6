import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";

import { isApprovedOnly } from "./internal/load-policy";

export const getLoadPolicy = defineQuery({
  name: "loadPolicy.get",
  summary: "Get whether the Skillyard plugin blocks skills that the catalog hasn't approved.",
  route: "GET /load-policy",
  permission: "signedIn",
  tokenScope: "read",
  input: z.object({}),
  output: z.object({ approvedOnly: z.boolean() }),
  handle: async (_, { db }) => ({ approvedOnly: await isApprovedOnly(db) }),
});
