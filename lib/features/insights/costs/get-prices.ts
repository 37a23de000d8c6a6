import { compact, difference, uniq } from "es-toolkit";
import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { readSettings } from "@/lib/platform/settings/settings";

import { pricesView, readPrices } from "./internal/prices";

const priceList = pricesView.extend({
  unpriced: z.array(z.string()).describe("The models that are set or have been called, and have no price"),
});

export type PriceList = z.output<typeof priceList>;

export const getPrices = defineQuery({
  name: "prices.get",
  summary: "Get what a million input and output tokens cost with each model.",
  route: "GET /model-prices",
  // The list names the models that any namespace's skills have chosen.
  permission: "health.read",
  input: z.object({}),
  output: priceList,
  async handle(_, { db, authorizeNamespace }) {
    await authorizeNamespace(null);
    const { currency, prices } = await readPrices(db);
    const { model, embeddingModel } = readSettings();
    const called = await db.dailyTokens.groupBy({ by: ["model"], where: { facet: "all", skillId: "" } });
    const known = uniq(compact([model?.name, embeddingModel?.name, ...called.map((row) => row.model)]));
    return {
      currency,
      prices,
      unpriced: difference(
        known,
        prices.map((price) => price.model),
      ).toSorted(),
    };
  },
});
