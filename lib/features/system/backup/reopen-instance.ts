import { z } from "zod";

import { CLOSED_KEY } from "@/lib/platform/kernel/closed";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { findRestoredBackup } from "./internal/restored-backup";

/** Refused to tokens, since the restore may have brought back a revoked one. */
export const reopenInstance = defineMutation({
  name: "instance.reopen",
  summary: "Reopen a restored instance to everyone, and let it run skills again.",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({}),
  output: z.object({ reopened: z.boolean() }),
  target: () => "instance",
  async handle(_, { tx, authorize }) {
    await authorize({ namespace: null });
    const backup = await findRestoredBackup(tx);
    const { count } = await tx.instanceValue.deleteMany({ where: { name: CLOSED_KEY } });
    if (!backup || count === 0) return { result: { reopened: false }, audit: null };
    return { result: { reopened: true }, audit: { target: backup.name, after: { takenAt: backup.takenAt } } };
  },
});
