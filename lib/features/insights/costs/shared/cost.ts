import { z } from "zod";

import { type Message, phrase, verbatim } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

import { formatMoney } from "./money";

export const costView = z.object({
  modelCalls: z.number(),
  estimatedCalls: z.number().describe("The calls whose provider didn't report their tokens"),
  inputTokens: z.number(),
  outputTokens: z.number(),
  unpricedTokens: z.number().describe("The tokens of models that have no price. `amount` leaves them out"),
  amount: z
    .string()
    .nullable()
    .describe("An exact decimal, at the prices when the calls were made. Null if no model has a price"),
  currency: z.string().nullable(),
});

export type Cost = z.output<typeof costView>;

export function tokensOf({ inputTokens, outputTokens }: Pick<Cost, "inputTokens" | "outputTokens">): number {
  return inputTokens + outputTokens;
}

/** Says when the amount is an estimate, and when it leaves out models that have no price. */
export function describeCost(
  t: Translator,
  { amount, currency, unpricedTokens, estimatedCalls }: Cost,
): Message {
  if (amount === null || currency === null) return phrase("Unpriced");
  const money = `${estimatedCalls > 0 ? "≈" : ""}${formatMoney(t, amount, currency)}`;
  return unpricedTokens > 0 ? phrase("{money} + unpriced", { money }) : verbatim(money);
}

/** The headings of a cost's columns in an export. */
export const COST_COLUMNS = {
  modelCalls: phrase("Model calls"),
  estimatedCalls: phrase("Calls with estimated tokens"),
  inputTokens: phrase("Input tokens"),
  outputTokens: phrase("Output tokens"),
  unpricedTokens: phrase("Unpriced tokens"),
  amount: phrase("Cost"),
  currency: phrase("Currency"),
} satisfies Record<keyof Cost, Message>;
