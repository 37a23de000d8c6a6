// Selects the rows of daily metrics that a reader asks for and may see.

import { z } from "zod";

import { PLAN_EACH_TIME, Prisma, type Db } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Period, periodInput, periodOf } from "@/lib/platform/kernel/days";
import { text } from "@/lib/platform/kernel/inputs";
import { msg } from "@/lib/platform/messages/message";

import { countUsage } from "./count-usage";

const { sql } = Prisma;

/** Daily metrics are kept separately for each of these, so a query can use only one of them. */
const FACETS = ["version", "person", "client"] as const;

const GROUPINGS = ["skill", "version", "namespace", "person", "client"] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const usageFilter = z.object({
  ...periodInput,
  namespace: text(64).optional(),
  skill: text(300).optional(),
  version: text(300).optional().describe("A version's number, with `skill`"),
  person: text(254).toLowerCase().optional().describe("An email address"),
  client: text(64).optional(),
});

export type UsageFilter = z.output<typeof usageFilter>;

/** The groupings that would split the selection further. */
export function groupingsFor(asked: Partial<Record<Grouping, string>>): Grouping[] {
  return GROUPINGS.filter(
    (each) => canGroup(asked, each) && !asked[each] && !(each === "namespace" && asked.skill),
  );
}

function canGroup(asked: Pick<UsageFilter, "version" | "person" | "client">, by?: Grouping): boolean {
  return FACETS.filter((facet) => asked[facet] || facet === by).length <= 1;
}

/** Returns `rows`, an SQL condition on daily_figures or daily_tokens that counts each event once. */
export async function selectUsageRows(
  db: Db,
  reader: Person,
  asked: UsageFilter,
  by?: Grouping,
): Promise<{ period: Period; rows: Prisma.Sql }> {
  const { namespace, skill, version, person, client } = asked;
  const facet = FACETS.find((each) => asked[each] || each === by) ?? "all";
  if (!canGroup(asked, by))
    throw invalidInput([
      {
        field: facet,
        message: msg(
          "usage_filters_exclusive",
          "You can filter or group by only one of version, user and client at a time.",
        ),
      },
    ]);
  if (version && !skill)
    throw invalidInput([
      { field: "version", message: msg("usage_version_needs_skill", "Choose a skill to filter by version.") },
    ]);
  const [period] = await Promise.all([periodOf(db, asked), countUsage()]);

  const isBySkill = by === "skill" || by === "version";
  // Model calls that serve the whole instance have no namespace. Their number depends on private namespaces too.
  const shared = !namespace && can(reader, "audit.read", null) ? [""] : [];
  const conditions = [
    withinPeriod(period),
    sql`facet = ${facet}::"Facet" AND namespace = ANY(${[...namespacesWhere(reader, "skills.read", namespace), ...shared]})`,
    skill ? sql`skill_id = ${skill}` : isBySkill ? sql`skill_id <> ''` : sql`skill_id = ''`,
    version && sql`key = ${`${skill}@${version}`}`,
    client && sql`key = ${client}`,
    person && sql`key = (SELECT id FROM users WHERE email = ${person})`,
    // A user's own metrics are visible to them, and to those who may see their runs.
    facet === "person" &&
      sql`(key = ${reader.id} OR namespace = ANY(${[...namespacesWhere(reader, "runs.readAll"), ...shared]}))`,
  ];
  return { period, rows: Prisma.join(conditions.filter(Boolean), " AND ") };
}

export function withinPeriod({ from, to }: Pick<Period, "from" | "to">): Prisma.Sql {
  return sql`day BETWEEN ${from}::date AND ${to}::date ${PLAN_EACH_TIME}`;
}
