import { isDeepStrictEqual } from "node:util";

import { uniqBy } from "es-toolkit";
import { z } from "zod";

import { takeLock } from "@/lib/platform/database/database";
import { saveInstanceValue } from "@/lib/platform/database/instance-values";
import { invalidInput } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { applyPricesToAllCalls, CURRENCY_KEY, pricesView, readPrices, savePrices } from "./internal/prices";

const MAX_PRICES = 200;
const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));

const BAD_PRICE = issue(
  msg("price_invalid", "Must be a number such as 2.5, from 0 to 999999999, with at most 6 decimal places."),
);
const price = z
  .union([z.string().trim(), z.number().transform(String)], BAD_PRICE)
  .pipe(z.string().regex(/^(\d{1,9}(\.\d{1,6})?|\.\d{1,6})$/, BAD_PRICE))
  .meta({ examples: ["2.5"] });

const currency = text(100)
  .toUpperCase()
  .refine(
    (code) => CURRENCIES.has(code),
    issue(msg("currency_unknown", "Must be a currency's three-letter code, such as USD or CNY.")),
  )
  .meta({ examples: ["USD"] });

/** With neither price the model is unpriced. A missing half is never taken as zero. */
const modelPrice = z
  .strictObject({ model: text(300).min(1), input: price.nullable(), output: price.nullable() })
  .superRefine(({ input, output }, context) => {
    if ((input === null) === (output === null)) return;
    const message = issue(
      msg("price_incomplete", "Enter both prices, or neither. If this one is free, enter 0."),
    );
    context.addIssue({ code: "custom", path: [input === null ? "input" : "output"], message });
  });

const CURRENCY_IN_USE = msg(
  "currency_in_use",
  "Amounts in two currencies can't be added up. To change the currency, save these prices as a correction. They then apply to all past calls.",
);

export const setPrices = defineMutation({
  name: "prices.set",
  summary:
    "Replace the prices of a million tokens. They apply from now on, and to calls that had no price. A model that is left out is unpriced.",
  route: "PUT /model-prices",
  permission: "settings.manage",
  input: z.object({
    currency,
    prices: z
      .array(modelPrice)
      .max(MAX_PRICES)
      .refine(
        (prices) => uniqBy(prices, ({ model }) => model).length === prices.length,
        issue(msg("price_repeated", "Each model can have only one price.")),
      ),
    isCorrection: z
      .boolean()
      .default(false)
      .describe("A changed price also applies to the calls that were made at the price that it replaces"),
  }),
  output: pricesView,
  target: () => "prices",
  async handle({ currency: code, prices, isCorrection }, { tx, authorizeNamespace }) {
    await authorizeNamespace(null);
    await takeLock(tx, "model prices");
    const before = await readPrices(tx);
    const changesCurrency =
      before.currency !== code && (await tx.modelPrice.count({ where: { input: { not: null } } })) > 0;
    if (changesCurrency && !isCorrection)
      throw invalidInput([{ field: "currency", message: CURRENCY_IN_USE }]);
    await savePrices(tx, prices, isCorrection);
    if (changesCurrency) await applyPricesToAllCalls(tx);
    await saveInstanceValue(tx, CURRENCY_KEY, code);
    const after = await readPrices(tx);
    return {
      result: after,
      audit: isDeepStrictEqual(before, after) ? null : { before, after: { ...after, isCorrection } },
    };
  },
});
