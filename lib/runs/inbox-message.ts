import { z } from "zod";

import { invalidInput } from "@/lib/base/errors";
import { fieldErrors, plainMessages } from "@/lib/base/zod-errors";
import { email, text } from "@/lib/kernel/inputs";

const message = z.object({
  to: z.preprocess(
    (to) => (typeof to === "string" ? [to] : to),
    z.array(email).min(1, "names nobody").max(1000),
  ),
  text: text(10_000).min(1),
});

/** The arguments of `inbox.send`, with each address once. */
export function readInboxMessage(args: unknown): { to: string[]; text: string } {
  const parsed = message.safeParse(args, { error: plainMessages });
  if (!parsed.success) throw invalidInput(fieldErrors(parsed.error));
  return { ...parsed.data, to: [...new Set(parsed.data.to)] };
}
