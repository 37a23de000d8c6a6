import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { readInstanceValue } from "@/lib/platform/database/instance-values";

export const CURRENCY_KEY = "currency";

export const pricesView = z.object({
  currency: z.string().nullable(),
  prices: z.array(z.object({ model: z.string(), input: z.string(), output: z.string() })),
});

/** Each model's present price, which is null if it was removed. */
function findLatestRevisions(db: Db) {
  return db.modelPrice.findMany({ distinct: "model", orderBy: [{ model: "asc" }, { revision: "desc" }] });
}

export async function readPrices(db: Db) {
  const rows = await findLatestRevisions(db);
  return {
    currency: await readInstanceValue(db, CURRENCY_KEY),
    prices: rows.flatMap(({ model, input, output }) =>
      input && output ? { model, input: input.toFixed(), output: output.toFixed() } : [],
    ),
  };
}

interface Price {
  model: string;
  input: string | null;
  output: string | null;
}

/** A changed price is a new revision, so that past calls keep theirs. A model that is left out loses its price. */
export async function savePrices(tx: Db, prices: Price[], isCorrection: boolean): Promise<void> {
  const latest = new Map((await findLatestRevisions(tx)).map((row) => [row.model, row]));
  const given = new Map(prices.map((price) => [price.model, price]));
  for (const model of new Set([...latest.keys(), ...given.keys()])) {
    const { input = null, output = null } = given.get(model) ?? {};
    const old = latest.get(model);
    const isSame = input && output ? old?.input?.eq(input) && old.output?.eq(output) : !old?.input;
    if (isSame) continue;
    const revision = (old?.revision ?? 0) + (old?.input && !isCorrection ? 1 : 0);
    await tx.modelPrice.upsert({
      where: { model_revision: { model, revision } },
      create: { model, revision, input, output },
      update: { input, output },
    });
  }
}

/** Gives every past call the present price of its model. */
export async function applyPricesToAllCalls(tx: Db): Promise<void> {
  for (const { model, input, output } of await findLatestRevisions(tx))
    await tx.modelPrice.updateMany({ where: { model }, data: { input, output } });
}
