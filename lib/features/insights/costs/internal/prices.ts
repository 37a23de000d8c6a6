import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { readInstanceValue } from "@/lib/platform/database/instance-values";

export const CURRENCY_KEY = "currency";

export const pricesView = z.object({
  currency: z.string().nullable(),
  prices: z.array(z.object({ model: z.string(), input: z.string(), output: z.string() })),
});

export async function readPrices(db: Db) {
  const rows = await db.modelPrice.findMany({ orderBy: { model: "asc" } });
  return {
    currency: await readInstanceValue(db, CURRENCY_KEY),
    prices: rows.map(({ model, input, output }) => ({
      model,
      input: input.toFixed(),
      output: output.toFixed(),
    })),
  };
}
