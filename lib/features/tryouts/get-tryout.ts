import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { findTryout } from "./internal/tryout-access";
import { toTryoutView, tryoutView } from "./shared/tryout-view";

export const getTryout = defineQuery({
  name: "tryouts.get",
  summary: "Read one of your tries, with each step so far.",
  route: "GET /tryouts/{id}",
  permission: "runs.readOwn",
  input: z.object({ id }),
  output: tryoutView,
  handle: async ({ id }, { db, person, authorize }) =>
    toTryoutView(db, await authorize(findTryout(db, id, person))),
});
