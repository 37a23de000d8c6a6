import { z } from "zod";

import { type Db, Prisma } from "@/lib/platform/database/database";
import { type Person, translatorOf } from "@/lib/platform/kernel/actor";
import { clientLabel } from "@/lib/platform/kernel/clients";
import { phrase } from "@/lib/platform/messages/message";

import { selectUsageRows, usageFilter } from "../../usage/shared/usage-filter";
import { costView } from "../shared/cost";
import { COST_GROUPINGS } from "../shared/groupings";
import { type Purpose, PURPOSES } from "../shared/purposes";
import { rankCosts } from "../shared/sum-costs";

const { sql } = Prisma;

export const costSelection = usageFilter.extend({ by: z.enum(COST_GROUPINGS).default("skill") });

export const costItem = costView.extend({
  key: z
    .string()
    .describe(
      "A skill, skill@version, a namespace (empty for the instance), an email address, a client, a purpose or a model",
    ),
  label: z.string(),
});

const COLUMNS = {
  skill: sql`skill_id`,
  version: sql`key`,
  namespace: sql`namespace`,
  person: sql`key`,
  client: sql`key`,
  purpose: sql`purpose`,
  model: sql`model`,
};

/** `page` is SQL that limits the rows. */
export async function readBreakdown(
  db: Db,
  reader: Person,
  { by, ...asked }: z.output<typeof costSelection>,
  page?: Prisma.Sql,
) {
  const { period, rows } = await selectUsageRows(
    db,
    reader,
    asked,
    by === "purpose" || by === "model" ? undefined : by,
  );
  const ranked = await rankCosts(db, rows, COLUMNS[by], page);
  const ids = by === "person" ? ranked.map(({ name }) => name) : [];
  const users = await db.user.findMany({
    where: { id: { in: ids } },
    select: { id: true, name: true, email: true },
  });
  const [userOf, t] = [new Map(users.map((user) => [user.id, user])), translatorOf(reader)];
  const labelOf = (name: string) => {
    if (by === "client") return t(clientLabel(name));
    if (by === "purpose") return t(PURPOSES[name as Purpose]);
    return name || t(phrase("Shared by all namespaces"));
  };
  const items = ranked.map(({ name, ...cost }) => ({
    ...cost,
    key: userOf.get(name)?.email ?? name,
    label: userOf.get(name)?.name ?? labelOf(name),
  }));
  return { period, items };
}
