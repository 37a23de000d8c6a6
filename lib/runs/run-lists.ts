import type { Prisma } from "@/lib/infra/database";
import { namespacesWhere } from "@/lib/kernel/access";
import type { Person } from "@/lib/kernel/actor";

import type { RunSummary } from "./run-view";

export function visibleRuns(person: Person): Prisma.RunWhereInput {
  return {
    OR: [
      { skill: { namespace: { in: namespacesWhere(person, "runs.readAll") } } },
      { skill: { namespace: { in: namespacesWhere(person, "runs.readOwn") } }, requesterId: person.id },
    ],
  };
}

export const withoutPayloads = {
  omit: { input: true, adjustments: true, result: true, error: true, log: true, pins: true },
  include: {
    version: { select: { number: true, name: true } },
    requester: { select: { name: true, email: true } },
    token: { select: { name: true } },
  },
} as const;

export function toRunSummary(run: Prisma.RunGetPayload<typeof withoutPayloads>): RunSummary {
  return {
    ...run,
    skill: run.skillId,
    name: run.version.name,
    version: run.version.number,
    token: run.token?.name ?? null,
  };
}
