import { z } from "zod";

import type { JsonObject } from "@/lib/base/json";
import { can, namespacesWhere } from "@/lib/kernel/access";
import { jsonObjectView, text } from "@/lib/kernel/inputs";
import { defineQuery } from "@/lib/kernel/operation";
import { byLastItem, pageOf, toPage } from "@/lib/kernel/paging";

import { toSentence } from "./sentences";

const moment = z.iso.datetime({ offset: true, error: "must be a time such as 2030-01-31T09:00:00Z" });

const auditEventView = z.object({
  id: z.string(),
  at: z.date(),
  actor: z.string(),
  token: z.string().nullable(),
  action: z.string(),
  target: z.string(),
  namespace: z.string().nullable(),
  skill: z.string().nullable(),
  refusal: z.string().nullable(),
  before: jsonObjectView.nullable(),
  after: jsonObjectView.nullable(),
  sentence: z.string(),
});

export type AuditEventView = z.output<typeof auditEventView>;

export const listAuditEvents = defineQuery({
  name: "audit.list",
  summary:
    "Read the audit log, newest first. A skill's id as the target gives its versions' and runs' events too.",
  route: "GET /audit",
  permission: "audit.read",
  input: z.object({
    /** Part of an actor, a target, or a person's or a skill's name. */
    q: text(300).optional(),
    action: text(100).optional(),
    actor: text(254).optional(),
    target: text(1500).optional(),
    outcome: z.enum(["done", "refused"]).optional(),
    since: moment.optional(),
    until: moment.optional(),
    ...byLastItem(/^\d{1,18}$/),
  }),
  output: pageOf(auditEventView),
  async handle({ q, action, actor, target, outcome, since, until, limit, cursor }, { db, person }) {
    // Prisma passes LIKE's wildcards through.
    const part = { contains: q?.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } as const;
    const people = q ? await db.user.findMany({ where: { name: part }, select: { email: true } }) : [];
    const skills = q
      ? await db.skill.findMany({ where: { currentVersion: { name: part } }, select: { id: true } })
      : [];
    const emails = { in: people.map(({ email }) => email) };
    const byName = [{ actor: emails }, { target: emails }, { skill: { in: skills.map(({ id }) => id) } }];
    const events = await db.auditEvent.findMany({
      where: {
        ...(!can(person, "audit.read", null) && { namespace: { in: namespacesWhere(person, "audit.read") } }),
        ...(target && { OR: [{ target }, { skill: target }] }),
        ...(q && { AND: { OR: [{ actor: part }, { target: part }, { skill: part }, ...byName] } }),
        ...(outcome && { refusal: outcome === "refused" ? { not: null } : null }),
        ...(cursor && { id: { lt: BigInt(cursor) } }),
        action,
        actor: actor?.includes("@") ? actor.toLowerCase() : actor,
        at: { gte: since, lt: until },
      },
      orderBy: { id: "desc" },
      take: limit + 1,
    });
    const views = events.map((event) => {
      const facts = {
        ...event,
        before: event.before as JsonObject | null,
        after: event.after as JsonObject | null,
      };
      return { ...facts, id: String(event.id), sentence: toSentence(facts) };
    });
    return toPage(views, limit, (last) => last.id);
  },
});
