import { isDeepStrictEqual } from "node:util";

import { uniqBy } from "es-toolkit";
import { z } from "zod";

import { takeLock } from "@/lib/platform/database/database";
import { saveInstanceValue } from "@/lib/platform/database/instance-values";
import { issue } from "@/lib/platform/errors/zod-errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { CURRENCY_KEY, pricesView, readPrices } from "./internal/prices";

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

export const setPrices = defineMutation({
  name: "prices.set",
  summary:
    "Replace the prices of a million tokens. They apply to past calls too, and a model that is left out is unpriced.",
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
  }),
  output: pricesView,
  target: () => "prices",
  async handle({ currency: code, prices }, { tx, authorizeNamespace }) {
    await authorizeNamespace(null);
    await takeLock(tx, "model prices");
    const before = await readPrices(tx);
    await tx.modelPrice.deleteMany();
    await tx.modelPrice.createMany({
      data: prices.flatMap(({ model, input, output }) => (input && output ? { model, input, output } : [])),
    });
    await saveInstanceValue(tx, CURRENCY_KEY, code);
    const after = await readPrices(tx);
    return { result: after, audit: isDeepStrictEqual(before, after) ? null : { before, after } };
  },
});
