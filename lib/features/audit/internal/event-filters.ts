import { z } from "zod";

import { unsafeListChildRunIds } from "@/lib/features/runs/chains/step-views";
import type { AuditEvent, Prisma, Db } from "@/lib/platform/database/database";
import { issue } from "@/lib/platform/errors/zod-errors";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { text } from "@/lib/platform/kernel/inputs";
import { msg } from "@/lib/platform/messages/message";

const timestamp = z.iso
  .datetime({
    offset: true,
    error: issue(msg("field_not_time", "Must be a date and time, such as 2027-01-31T09:00:00Z.")),
  })
  .regex(/^[12]/, issue(msg("field_year_out_of_range", "The year must be between 1000 and 2999.")));

export const period = { since: timestamp.optional(), until: timestamp.optional() };

export const eventFilters = z.object({
  /** Part of an actor, a target, or a person's or a skill's name. */
  q: text(300).optional(),
  action: text(100).optional(),
  actor: text(254).optional(),
  target: text(1500).optional(),
  outcome: z.enum(["done", "refused"]).optional(),
  ...period,
});

/** Matches only events that this user may read. */
export async function buildEventFilter(
  db: Db,
  person: Person,
  { q, action, actor, target, outcome, since, until }: z.output<typeof eventFilters>,
): Promise<Prisma.AuditEventWhereInput> {
  // Prisma passes LIKE's wildcards through.
  const part = { contains: q?.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } as const;
  const people = q ? await db.user.findMany({ where: { name: part }, select: { email: true } }) : [];
  const skills = q
    ? await db.skill.findMany({ where: { currentVersion: { name: part } }, select: { id: true } })
    : [];
  const emails = { in: people.map(({ email }) => email) };
  const byName = [{ actor: emails }, { target: emails }, { skill: { in: skills.map(({ id }) => id) } }];
  return {
    ...(!can(person, "audit.read", null) && { namespace: { in: namespacesWhere(person, "audit.read") } }),
    // A run's history includes that of its steps, reused ones too, and of its fallbacks.
    ...(target && {
      OR: [{ target: { in: [target, ...(await unsafeListChildRunIds(db, target))] } }, { skill: target }],
    }),
    ...(q && { AND: { OR: [{ actor: part }, { target: part }, { skill: part }, ...byName] } }),
    ...(outcome && { refusal: outcome === "refused" ? { not: null } : null }),
    action,
    actor: actor?.includes("@") ? actor.toLowerCase() : actor,
    at: { gte: since, lt: until },
  };
}

const EVENTS_PER_PAGE = 1000;

/** Reads oldest first, a page at a time, so that a slow download holds no database connection. */
export async function* readEventPages(
  db: Db,
  where: Prisma.AuditEventWhereInput,
): AsyncGenerator<AuditEvent[]> {
  for (let after: bigint | undefined; ;) {
    const page: AuditEvent[] = await db.auditEvent.findMany({
      where: { ...where, id: { gt: after } },
      orderBy: { id: "asc" },
      take: EVENTS_PER_PAGE,
    });
    if (page.length > 0) yield page;
    if (page.length < EVENTS_PER_PAGE) return;
    after = page.at(-1)!.id;
  }
}
