import type { Db } from "@/lib/platform/database/database";

/**
 * Gives every reader a new commit at their next pull. A clone may hold commits from after the backup, and git would
 * otherwise call it up to date and leave it with skills that the server no longer offers.
 */
export async function markHistoriesRestored(tx: Db): Promise<void> {
  await tx.$executeRaw`
    UPDATE marketplace_commits SET is_restored = true
    WHERE (reader, number) IN (SELECT reader, max(number) FROM marketplace_commits GROUP BY reader)`;
}
