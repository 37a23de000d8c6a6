import type { Db } from "@/lib/platform/database/database";

import { stopTokenWork } from "../../internal/stop-token-work";

/** Revokes a grant as `tokens.revoke` does, for callers who are not signed in. */
export async function endGrant(tx: Db, id: string): Promise<void> {
  await stopTokenWork(tx, await tx.apiToken.update({ where: { id }, data: { revokedAt: new Date() } }));
}
