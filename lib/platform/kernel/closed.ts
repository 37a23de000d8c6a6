// A restore brings back whatever was revoked after the backup, so the instance stays closed until an admin reopens it.

import { database, databasePool, type Db } from "@/lib/platform/database/database";
import { readInstanceValue } from "@/lib/platform/database/instance-values";
import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";

import type { Actor } from "./actor";

/** The instance value that marks the instance as closed. It describes the backup. */
export const CLOSED_KEY = "closed by a restore";

export const CLOSED_MESSAGE = msg(
  "instance_closed",
  "Skillyard was restored from a backup, and is closed until an instance admin reopens it.",
);

/** A restore needs an empty database, so a database that was open once stays open and is not queried again. */
const seenOpen = new WeakSet<object>();

export async function isClosed(db: Db = database()): Promise<boolean> {
  const pool = databasePool();
  if (seenOpen.has(pool)) return false;
  if ((await readInstanceValue(db, CLOSED_KEY)) !== null) return true;
  seenOpen.add(pool);
  return false;
}

/** A closed instance admits only instance admins and system actors. */
export async function closedObstacle(actor: Actor, db?: Db): Promise<Refusal | null> {
  if (actor.kind === "system" || (actor.kind === "person" && actor.instanceRoles.includes("admin")))
    return null;
  return (await isClosed(db)) ? new Refusal("forbidden", CLOSED_MESSAGE) : null;
}

/** Not even an admin runs a skill while the instance is closed. */
export async function checkRunsAreOpen(db: Db): Promise<void> {
  if (await isClosed(db))
    throw new Refusal(
      "unavailable",
      msg(
        "runs_closed",
        "Skillyard was restored from a backup. No skill can run until an instance admin reopens it.",
      ),
    );
}
