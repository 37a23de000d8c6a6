import { type Message, msg } from "@/lib/platform/messages/message";

export function budgetSpent(namespace: string, budget: number, day: string): Message {
  return msg(
    "token_budget_spent",
    "The namespace {namespace} has used its monthly budget of {budget, number} tokens. The budget resets on {day}. An admin of {namespace} can raise it on the Costs tab of Usage.",
    { namespace, budget, day },
  );
}

/** Whether a model call failed for this reason, which neither a retry nor the model's settings can fix. */
export function isBudgetSpent({ key }: Message): boolean {
  return key === "token_budget_spent";
}
