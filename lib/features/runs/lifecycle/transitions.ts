// The only code that changes a run's status.

import { snakeCase } from "es-toolkit";

import { Prisma, type Db } from "@/lib/platform/database/database";

import { isFinal, RUN_STATUSES, type RunKind, type RunStatus } from "./status";

/** A chain also takes the status of a step that is rejected or expires. */
const CHAIN_ENDINGS = [
  "succeeded",
  "degraded",
  "failed",
  "rejected",
  "expired",
  "cancelled",
  "lost",
] as const;

/** From each status, the statuses that a run may go to next. A final status has none. */
const TRANSITIONS: Record<RunKind, Partial<Record<RunStatus, RunStatus[]>>> = {
  preview: {
    queued: ["running", "failed", "cancelled", "lost"],
    running: ["waiting_approval", "failed", "cancelled", "lost"],
  },
  skill: {
    waiting_approval: ["queued", "rejected", "expired", "cancelled", "lost"],
    // A queued run waits again if its policy is tightened, or one of its approvals lapses.
    queued: ["waiting_approval", "running", "failed", "cancelled", "lost"],
    running: [
      "waiting_approval",
      "queued",
      "succeeded",
      "degraded",
      "failed",
      "timed_out",
      "cancelled",
      "lost",
    ],
  },
  // A chain waits for approval whenever its steps do.
  chain: {
    waiting_approval: ["queued", "running", ...CHAIN_ENDINGS],
    queued: ["waiting_approval", "running", "failed", "cancelled", "lost"],
    running: ["waiting_approval", ...CHAIN_ENDINGS],
  },
};

/** Take this before reading a run in order to change it, so that its status holds until the transaction ends. */
export async function lockRun(tx: Db, id: string): Promise<void> {
  await tx.$executeRaw`SELECT FROM runs WHERE id = ${id} FOR NO KEY UPDATE`;
}

type Row = Prisma.RunGetPayload<object>;
type Moved = { id: string; kind: RunKind };

/** New values for a run's columns, or SQL for them. */
type Changes = { [Field in keyof Row]?: Row[Field] | Prisma.Sql };

export const NOW = Prisma.sql`clock_timestamp()`;

/** Changes a locked run's status, which also ends its lease. Use `endRun` for a final status. */
export async function moveRun(tx: Db, run: Moved, status: RunStatus, changes: Changes = {}): Promise<void> {
  if ((await tx.$executeRaw(moveSql(run, status, changes))) === 0)
    throw new Error(`The ${run.kind} run ${run.id} can't become ${status} from its present status`);
}

/** The UPDATE, which changes nothing if the run can't take that status. It ends in its WHERE. */
export function moveSql({ id, kind }: Moved, status: RunStatus, changes: Changes): Prisma.Sql {
  const allowedFrom = RUN_STATUSES.filter((from) => TRANSITIONS[kind][from]?.includes(status));
  const data: Changes = {
    leaseId: null,
    leaseUntil: null,
    heldAtLimit: null,
    waitsForWorkspace: false,
    ...changes,
    status,
    finishedAt: isFinal(status) ? NOW : null,
  };
  // In SQL, since Prisma would need another statement to read the database's clock.
  const assignments = Object.entries(data)
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => Prisma.sql`${Prisma.raw(snakeCase(field))} = ${value}`);
  return Prisma.sql`
    UPDATE runs SET ${Prisma.join(assignments)} WHERE id = ${id} AND kind = ${kind} AND status::text = ANY(${allowedFrom})`;
}
