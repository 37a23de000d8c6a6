// The arguments of a skill's `db` calls.

import { z } from "zod";

import { issue } from "@/lib/platform/errors/zod-errors";
import type { Json } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

const values = {
  params: z.array(z.custom<Json>()).default([]),
  types: z
    .array(
      z
        .int()
        .min(0)
        .max(2 ** 31),
    )
    .default([]),
  hints: z.array(z.custom<Json>()).optional(),
};
const connection = z.string().max(100);
const sql = z
  .string()
  .trim()
  .min(1)
  .max(100_000)
  .refine((text) => !text.includes("\0"), issue(msg("sql_has_nul", "Can't contain a NUL character.")));
export const queryRequest = z.object({ connection, sql, ...values });
export const executeRequest = z.object({
  connection,
  session: z.int(),
  autocommit: z.boolean(),
  sql,
  runs: z.array(z.object(values)).min(1),
});
export const endRequest = z.object({
  connection,
  session: z.int(),
  how: z.enum(["commit", "rollback", "close"]),
});
/** What a script gave to its own driver's `connect`. */
export const findRequest = z.object({ host: z.string().max(300), database: z.string().max(300) });
