import { z } from "zod";

import { groupName } from "@/lib/features/identity/shared/groups";
import { issue } from "@/lib/platform/errors/zod-errors";
import { email, text } from "@/lib/platform/kernel/inputs";
import { type Message, msg } from "@/lib/platform/messages/message";

import { conditionProblem } from "./condition-problem";
import { RULE_DECISIONS } from "./policy-rule";

const MAX_RULES = 50;
const MAX_APPROVALS = 10;
const MAX_NAMES = 100;

const condition = z
  .preprocess((value) => (typeof value === "boolean" ? `{{ \`${value}\` }}` : value), text(2000).min(1))
  .superRefine((when, context) => {
    const problem = conditionProblem(when);
    if (problem) context.addIssue(issue(problem));
  })
  .describe(
    "A condition like a chain step's, over input, requester, run and effects. Without one, the rule always matches.",
  );

const names = (name: z.ZodType<string, string>) =>
  z
    .array(name)
    .max(MAX_NAMES)
    .transform((all) => [...new Set(all)]);

const ONLY_FOR_ASKING = [
  "approvals",
  "groups",
  "people",
  "allowSelfConfirmation",
  "allowBeyondPreview",
] as const;

const ruleInput = z
  .strictObject({
    when: condition.optional(),
    decision: z.enum(RULE_DECISIONS),
    approvals: z
      .int()
      .min(1)
      .max(MAX_APPROVALS)
      .optional()
      .describe("How many different people. The default is 1."),
    groups: names(groupName).optional(),
    people: names(email).optional(),
    dailyLimit: z
      .int()
      .min(1)
      .max(1_000_000)
      .optional()
      .describe("Runs for each requester in any 24 hours. Past it, the next rule decides."),
    allowSelfConfirmation: z.boolean().optional(),
    allowBeyondPreview: z.boolean().optional(),
  })
  .superRefine((rule, context) => {
    const refuse = (field: string, message: Message) =>
      context.addIssue({ code: "custom", path: [field], message: issue(message) });
    for (const field of ONLY_FOR_ASKING)
      if (rule.decision !== "ask" && [rule[field]].flat().some(Boolean))
        refuse(
          field,
          msg("rule_field_only_for_ask", "Only applies to a rule that requires approval (decision “ask”)."),
        );
    if (rule.decision === "deny" && rule.dailyLimit)
      refuse("dailyLimit", msg("rule_limit_on_deny", "A rule that denies runs can't have a daily limit."));
  });

/** A policy's rules as an admin sends them. An empty list removes the policy. */
export const rulesInput = z.array(ruleInput).max(MAX_RULES);
