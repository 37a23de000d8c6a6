import type { Transaction } from "@/lib/infra/database";
import type { Person } from "@/lib/kernel/actor";
import { loadPeople } from "@/lib/kernel/people";

import type { BareRun } from "./stored-run";

/** Who a run's steps and fallbacks are started as, with the roles that they hold now. Null if they are disabled. */
export async function loadRequester(
  db: Transaction,
  { requesterId, tokenId, token }: BareRun,
): Promise<Person | null> {
  const [person] = await loadPeople(db, { id: requesterId });
  return person ? { ...person, token: tokenId && token ? { id: tokenId, name: token.name } : null } : null;
}
