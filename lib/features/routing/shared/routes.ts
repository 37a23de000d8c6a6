// A route is a request that was routed, and is stored with its outcome.

import { z } from "zod";

import { MATCH_OUTCOMES } from "@/lib/engine/matching/outcome";
import { canSeeSkill, namespaceOf } from "@/lib/features/registry/shared/skill-id";
import { RUN_STATUSES } from "@/lib/features/runs/lifecycle/status";
import { taskId } from "@/lib/features/runs/tasks/shared/task-id";
import type { Prisma, Db } from "@/lib/platform/database/database";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { recordRead } from "@/lib/platform/kernel/audit";
import { number, text } from "@/lib/platform/kernel/inputs";
import { LIMITS } from "@/lib/platform/limits";

export const routedRequest = text(LIMITS.requestLength).min(1);

export const routeInput = z.object({
  request: routedRequest,
  namespace: text(64).optional(),
  /** The task that the request is part of. */
  taskId: taskId.optional(),
  limit: number.int().min(1).max(100).default(5),
});

export const recordedRoute = z.object({
  id: z.string(),
  at: z.date(),
  request: z.string(),
  outcome: z.enum(MATCH_OUTCOMES),
  decidedBy: z.string(),
  candidates: z.array(z.object({ skill: z.string(), score: z.number() })),
  chosen: z.array(z.string()),
  /** The runs that followed. `id` is null if the reader may not see the run. */
  runs: z.array(z.object({ id: z.string().nullable(), skill: z.string(), status: z.enum(RUN_STATUSES) })),
});

/** A request is private to its author, and to those with `routes.read` in its top skill's namespace. */
export function readableRoutes(person: Person): Prisma.RouteWhereInput {
  const withoutNamespace = can(person, "routes.read", null) ? [{ namespace: null }] : [];
  const limits = person.token?.namespaces ?? [];
  return {
    OR: [
      { requesterId: person.id, ...(limits.length > 0 && { namespace: { in: limits } }) },
      { namespace: { in: namespacesWhere(person, "routes.read") } },
      ...withoutNamespace,
    ],
  };
}

/** Writes one audit event per requester and namespace. One per route would flood the audit log. */
export async function auditRouteReading(
  db: Db,
  reader: Person,
  routes: { requesterId: string; namespace: string | null }[],
): Promise<void> {
  const ofOthers = routes.filter(({ requesterId }) => requesterId !== reader.id);
  if (ofOthers.length === 0) return;
  const requesters = await db.user.findMany({
    where: { id: { in: ofOthers.map(({ requesterId }) => requesterId) } },
    select: { id: true, email: true },
  });
  for (const { id, email } of requesters) {
    const theirs = ofOthers.filter(({ requesterId }) => requesterId === id);
    for (const namespace of new Set(theirs.map((route) => route.namespace)))
      await recordRead(db, reader, "routes.read", { target: email, namespace });
  }
}

export const withRuns = {
  include: {
    runs: {
      select: { id: true, skillId: true, status: true, requesterId: true },
      orderBy: { number: "asc" },
      take: 10,
    },
  },
} as const;

export function toRecordedRoute(
  route: Prisma.RouteGetPayload<typeof withRuns>,
  person: Person,
): z.output<typeof recordedRoute> {
  const isVisible = (skill: string) => canSeeSkill(person, skill);
  return {
    ...route,
    candidates: route.candidates
      .map((skill, at) => ({ skill, score: route.scores[at]! }))
      .filter(({ skill }) => isVisible(skill)),
    chosen: route.chosen.filter(isVisible),
    runs: route.runs
      .filter(({ skillId }) => isVisible(skillId))
      .map(({ id, skillId, status, requesterId }) => ({
        id: requesterId === person.id || can(person, "runs.readAll", namespaceOf(skillId)) ? id : null,
        skill: skillId,
        status,
      })),
  };
}
