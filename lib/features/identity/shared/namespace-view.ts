import { z } from "zod";

import { ADVICE_RULES } from "@/lib/engine/bundle/check/rules";

export const visibility = z.enum(["open", "private"]);

export const namespaceView = z.object({
  name: z.string(),
  visibility,
  selfConfirm: z.boolean(),
  selfReview: z.boolean(),
  reviewAll: z.boolean(),
  allowSnippets: z.boolean(),
  mutedRules: z.array(
    z
      .string()
      .refine((name) => ADVICE_RULES.some((rule) => rule === name), "must be a rule that gives advice"),
  ),
});

export type NamespaceView = z.output<typeof namespaceView>;
