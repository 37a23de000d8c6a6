import { z } from "zod";

import { ADVICE_RULES } from "@/lib/engine/bundle/check/rules";
import { issue } from "@/lib/platform/errors/zod-errors";
import { msg } from "@/lib/platform/messages/message";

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
      .refine(
        (name) => ADVICE_RULES.some((rule) => rule === name),
        issue(msg("rule_not_advice", "Only rules that give advice can be muted.")),
      ),
  ),
});

export type NamespaceView = z.output<typeof namespaceView>;
