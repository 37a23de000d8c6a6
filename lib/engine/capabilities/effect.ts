// An effect as it is stored and shown. Previews go into digests, so a new property must be optional and have no default.

import { z } from "zod";

const span = { start: z.number(), end: z.number() };

/** A part of a field's value that may differ from the preview without a second approval. */
const variable = z.discriminatedUnion("kind", [
  /** `offset` is how many milliseconds the value is ahead of the clock, as for a time zone or an expiry. */
  z.object({ kind: z.literal("time"), ...span, offset: z.number() }),
  z.object({ kind: z.literal(["id", "signature"]), ...span }),
  /** An id from the answer to an earlier effect. `effect` is that effect's index in the preview. */
  z.object({ kind: z.literal("answer"), ...span, effect: z.number(), path: z.array(z.string()) }),
]);
export type Variable = z.output<typeof variable>;

/**
 * One piece of what an effect carries. The parts, with their names:
 * - `request`: an HTTP request's `method`, `path` and `user`.
 * - `query` and `header`: by their own names. A mail's subject is the header `subject`.
 * - `body`: a mail's `text` and `html`, a form's field, a path into JSON such as `items[0].sku`, or "" for all of it.
 * - `attachment`: the value is the file's name.
 * - `statement`, `value` and `setting`: SQL, its parameters from `$1` on, and the session's settings. A statement
 *   for MySQL has the name `mysql`.
 */
const effectField = z.object({
  part: z.enum(["request", "query", "header", "body", "attachment", "statement", "value", "setting"]),
  name: z.string(),
  value: z.string(),
  /** The value is JSON, such as a number or null, and not a text. */
  isLiteral: z.literal(true).optional(),
  /** For a statement that runs several times: which set of values this belongs to, from 0. */
  row: z.number().optional(),
  /** Bytes that are not shown as text. `digest` leaves out the time at which the file was made. */
  file: z.object({ size: z.number(), sha256: z.string(), digest: z.string() }).optional(),
  variables: z.array(variable).optional(),
});
export type EffectField = z.output<typeof effectField>;

export const effectFields = z.array(effectField);

/** A call, described for people. */
export const effectSchema = z.object({
  capability: z.string(),
  /** Recipients, a connection or a host. */
  targets: z.array(z.string()),
  /** A statement, or a request's method and path. */
  action: z.string().nullable(),
  /** The start of what it carries, as plain text. */
  detail: z.string().nullable(),
  times: z.number(),
  /** All that it carries, which is what an approval binds. Effects that 0.1.0 stored have none. */
  fields: effectFields.optional(),
});
export type Effect = z.output<typeof effectSchema>;
