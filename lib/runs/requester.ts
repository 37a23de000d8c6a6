import type { Transaction } from "@/lib/infra/database";
import type { Person } from "@/lib/kernel/actor";
import { loadPeople, throughToken } from "@/lib/kernel/people";

import type { BareRun } from "./stored-run";

/** Who a run's steps and fallbacks are started as, with the roles that they hold now. Null if they are disabled. */
export async function loadRequester(
  db: Transaction,
  { requesterId, token, client }: BareRun,
): Promise<Person | null> {
  const [person] = await loadPeople(db, { id: requesterId });
  return person ? throughToken(person, token, client) : null;
}
