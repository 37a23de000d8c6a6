// Refused input creates no run, so the parameter hit rate needs its own record of it.

import { listParameters } from "@/lib/engine/bundle/manifest/parameters";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import type { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";

import { UNDECLARED_FIELD } from "../shared/undeclared-field";

export const SECOND_TRY_MINUTES = 10;

export async function recordInputMiss(
  db: Db,
  caller: Person,
  version: StoredVersion,
  refusal: Refusal,
): Promise<void> {
  if (refusal.code !== "invalid_input") return;
  const openUntil = new Date(Date.now() + SECOND_TRY_MINUTES * 60_000);
  if (await updateOpenMiss(db, caller, version, openUntil)) return;
  const declared = new Set(listParameters(manifestOf(version).inputSchema).map(({ name }) => name));
  const fields = refusal.fields.map(
    ({ field }) => [field, field.split(".")[0]!].find((name) => declared.has(name)) ?? UNDECLARED_FIELD,
  );
  await db.inputMiss.createMany({
    data: {
      skillId: version.skillId,
      versionId: version.id,
      userId: caller.id,
      client: caller.client,
      fields: [...new Set(fields)],
      openUntil,
    },
  });
}

/** Returns whether the caller's previous call of this skill was refused for its input. */
export function closeInputMiss(tx: Db, caller: Person, version: StoredVersion): Promise<boolean> {
  return updateOpenMiss(tx, caller, version, null);
}

async function updateOpenMiss(db: Db, caller: Person, { skillId }: StoredVersion, until: Date | null) {
  const count = await db.$executeRaw`
    UPDATE input_misses SET open_until = ${until} WHERE user_id = ${caller.id} AND skill_id = ${skillId} AND open_until > now()`;
  return count > 0;
}
