import type { Db } from "@/lib/platform/database/database";
import { readInstanceValue } from "@/lib/platform/database/instance-values";

export const APPROVED_ONLY_KEY = "agents load approved skills only";

export async function isApprovedOnly(db: Db): Promise<boolean> {
  return (await readInstanceValue(db, APPROVED_ONLY_KEY)) === "true";
}
