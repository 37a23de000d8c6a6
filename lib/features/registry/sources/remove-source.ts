import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { DETACHED } from "./detach-skill";
import { auditedFields, changeObstacle, unsafeFindSource } from "./shared/source-view";

export const removeSource = defineMutation({
  name: "sources.remove",
  summary:
    "Stop syncing a source, and delete its token. Its skills stay, and can then be published manually.",
  route: "DELETE /sources/{id}",
  permission: "skills.publish",
  input: z.object({ id }),
  output: z.object({ id: z.string() }),
  async handle({ id }, { tx, authorize, person }) {
    const source = await authorize(unsafeFindSource(tx, id));
    const obstacle = changeObstacle(person, source);
    if (obstacle) throw obstacle;
    await tx.skill.updateMany({ where: { sourceId: id }, data: DETACHED });
    await tx.source.deleteMany({ where: { id } });
    return { result: { id }, audit: { before: auditedFields(source) } };
  },
});
