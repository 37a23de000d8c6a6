"use client";

import { useT } from "#use-t";
import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { BudgetStatus } from "@/lib/features/insights/costs/shared/budget";
import { setBudgetAction } from "@/lib/surfaces/web/actions";

export function BudgetDialog({ namespace, monthlyTokens, usedTokens }: BudgetStatus) {
  const t = useT();
  return (
    <FormDialog
      trigger={monthlyTokens === null ? t("Set budget") : t("Edit budget")}
      look={{ small: true }}
      title={t("Token budget of {namespace}", { namespace })}
      description={t(
        "The namespace's admins and publishers are warned at 80%. At the limit, its model calls are refused until next month, and routing works without the chat model.",
      )}
      submit={t("Save budget")}
      action={setBudgetAction}
      fields={["monthlyTokens"]}
      toInput={({ text }) => {
        // People group a large number's digits, and may type them full-width.
        const digits = text("monthlyTokens").normalize("NFKC").replace(/[\s,]/g, "");
        return { namespace, monthlyTokens: digits || null };
      }}
    >
      <TextField
        name="monthlyTokens"
        label={t("Tokens per month")}
        hint={t("Leave empty for no limit. Used this month: {count, number}.", { count: usedTokens })}
        inputMode="numeric"
        autoComplete="off"
        defaultValue={monthlyTokens?.toLocaleString("en") ?? ""}
      />
    </FormDialog>
  );
}
