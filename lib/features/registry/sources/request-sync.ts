import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { sourceView, toSourceView, unsafeFindSource, withOwner } from "./shared/source-view";

export const requestSync = defineMutation({
  name: "sources.sync",
  summary: "Queue a source to be synced now.",
  route: "POST /sources/{id}/sync",
  permission: "skills.publish",
  input: z.object({ id }),
  output: sourceView,
  async handle({ id }, { tx, authorize, person }) {
    await authorize(unsafeFindSource(tx, id));
    const source = await tx.source.update({ where: { id }, data: { requested: true }, ...withOwner });
    return { result: toSourceView(source, person), audit: { after: { location: source.location } } };
  },
});
