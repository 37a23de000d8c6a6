import { z } from "zod";

import { id } from "@/lib/kernel/inputs";
import { defineQuery } from "@/lib/kernel/operation";

import { sourceView, toSourceView, unsafeFindSource } from "./source-view";

export const getSource = defineQuery({
  name: "sources.get",
  summary: "Read a source, with its last result for each skill.",
  route: "GET /sources/{id}",
  permission: "sources.read",
  input: z.object({ id }),
  output: sourceView,
  target: (input) => input.id,
  handle: async ({ id }, { db, authorize, person }) =>
    toSourceView(await authorize(unsafeFindSource(db, id)), person),
});
