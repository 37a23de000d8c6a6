import type { Db } from "@/lib/platform/database/database";
import type { Context } from "@/lib/platform/kernel/operation";

import type { StoredMirror } from "../shared/mirror-view";

/** For instance admins only. Locks the mirror until the transaction ends. */
export async function findMirror(id: string, context: Context & { tx: Db }): Promise<StoredMirror> {
  const { tx, authorize, authorizeNamespace } = context;
  await authorizeNamespace(null);
  await tx.$executeRaw`SELECT FROM mirrors WHERE id = ${id} FOR UPDATE`;
  const mirror = await tx.mirror.findUnique({ where: { id } });
  return authorize(mirror && { ...mirror, namespace: null });
}
