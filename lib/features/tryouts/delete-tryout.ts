import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { findTryout, lockTryoutsOf } from "./internal/tryout-access";

export const deleteTryout = defineMutation({
  name: "tryouts.delete",
  summary: "Delete one of your tries, with its files. Its dry runs stay.",
  route: "DELETE /tryouts/{id}",
  permission: "runs.start",
  input: z.object({ id }),
  output: z.object({ id: z.string() }),
  async handle({ id }, { tx, person, authorize }) {
    await lockTryoutsOf(tx, person);
    await authorize(findTryout(tx, id, person));
    await tx.tryout.deleteMany({ where: { id } });
    return { result: { id }, audit: {} };
  },
});
