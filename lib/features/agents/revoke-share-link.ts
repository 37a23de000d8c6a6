import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

export const revokeShareLink = defineMutation({
  name: "shareLinks.revoke",
  summary: "Revoke a share link. Skills that were installed from it stay installed.",
  route: "DELETE /share-links/{id}",
  permission: "skills.publish",
  input: z.object({ id }),
  output: z.object({ id: z.string() }),
  async handle({ id }, { tx, authorize }) {
    const { skills } = await authorize(tx.shareLink.findUnique({ where: { id } }));
    await tx.shareLink.deleteMany({ where: { id } });
    return { result: { id }, audit: { before: { skills } } };
  },
});
