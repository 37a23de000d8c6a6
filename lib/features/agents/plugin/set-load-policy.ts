import { z } from "zod";

import { takeLock } from "@/lib/platform/database/database";
import { saveInstanceValue } from "@/lib/platform/database/instance-values";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { APPROVED_ONLY_KEY, isApprovedOnly } from "./internal/load-policy";

const loadPolicy = z.object({ approvedOnly: z.boolean() });

export const setLoadPolicy = defineMutation({
  name: "loadPolicy.set",
  summary: "Set whether the Skillyard plugin blocks skills that the catalog hasn't approved.",
  route: "PUT /load-policy",
  permission: "settings.manage",
  consoleOnly: true,
  input: loadPolicy,
  output: loadPolicy,
  target: () => "load policy",
  async handle(after, { tx, authorizeNamespace }) {
    await authorizeNamespace(null);
    await takeLock(tx, APPROVED_ONLY_KEY);
    const before = { approvedOnly: await isApprovedOnly(tx) };
    await saveInstanceValue(tx, APPROVED_ONLY_KEY, String(after.approvedOnly));
    return { result: after, audit: before.approvedOnly === after.approvedOnly ? null : { before, after } };
  },
});
