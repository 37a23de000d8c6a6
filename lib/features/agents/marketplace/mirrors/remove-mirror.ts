import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { findMirror } from "./internal/find-mirror";
import { auditedFields } from "./shared/mirror-view";

export const removeMirror = defineMutation({
  name: "mirrors.remove",
  summary: "Stop pushing to a mirror, and delete its token. What was pushed stays in the repository.",
  route: "DELETE /mirrors/{id}",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ id }),
  output: z.object({ id: z.string() }),
  async handle({ id }, context) {
    const mirror = await findMirror(id, context);
    await context.tx.mirror.delete({ where: { id } });
    return { result: { id }, audit: { before: auditedFields(mirror) } };
  },
});
