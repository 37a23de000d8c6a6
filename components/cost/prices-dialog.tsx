"use client";

import { useT } from "#use-t";
import { Checkbox, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { PriceList } from "@/lib/features/insights/costs/get-prices";
import { setPricesAction } from "@/lib/surfaces/web/actions";

export function PricesDialog({ currency, prices, unpriced }: PriceList) {
  const t = useT();
  const rows = [...prices, ...unpriced.map((model) => ({ model, input: "", output: "" }))];
  return (
    <FormDialog
      trigger={t("Edit prices")}
      description={t(
        "Enter what a million tokens cost, as on your provider's price list. A price applies from now on, and to past calls that had none. Leave both fields empty for a model whose price you don't know, and enter 0 for one that is free.",
      )}
      submit={t("Save prices")}
      action={setPricesAction}
      fields={["currency", ...rows.flatMap((_, at) => [`prices.${at}.input`, `prices.${at}.output`])]}
      toInput={({ text, checked }) => ({
        isCorrection: checked("isCorrection"),
        currency: text("currency"),
        prices: rows.map(({ model }, at) => ({
          model,
          input: text(`prices.${at}.input`).trim() || null,
          output: text(`prices.${at}.output`).trim() || null,
        })),
      })}
    >
      <TextField
        name="currency"
        label={t("Currency")}
        hint={t("A three-letter code, such as USD or CNY. Changing it doesn't convert the prices.")}
        defaultValue={currency ?? (t.language.startsWith("zh") ? "CNY" : "USD")}
        autoComplete="off"
      />
      {rows.map((row, at) => (
        <fieldset key={row.model} className="grid min-w-0 grid-cols-2 gap-x-3">
          <legend className="mb-1.5 font-mono text-xs wrap-anywhere">{row.model}</legend>
          <TextField
            name={`prices.${at}.input`}
            label={t("Input price")}
            inputMode="decimal"
            defaultValue={row.input}
          />
          <TextField
            name={`prices.${at}.output`}
            label={t("Output price")}
            inputMode="decimal"
            defaultValue={row.output}
          />
        </fieldset>
      ))}
      {currency && (
        <Checkbox
          name="isCorrection"
          label={t("This is a correction")}
          hint={t("Also apply each changed price to the calls that were made at the mistaken one.")}
        />
      )}
    </FormDialog>
  );
}
