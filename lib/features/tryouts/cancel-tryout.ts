import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { findTryout } from "./internal/tryout-access";
import { endMessages } from "./shared/end-messages";
import { toTryoutView, tryoutView } from "./shared/tryout-view";

export const cancelTryout = defineMutation({
  name: "tryouts.cancel",
  summary: "Stop the answer that one of your tries is waiting for.",
  route: "POST /tryouts/{id}/cancel",
  permission: "runs.start",
  input: z.object({ id }),
  output: tryoutView,
  async handle({ id }, { tx, person, authorize }) {
    const tryout = await authorize(findTryout(tx, id, person));
    const count = await endMessages(tx, { tryoutId: id }, "cancelled");
    return { result: await toTryoutView(tx, tryout), audit: count > 0 ? {} : null };
  },
});
