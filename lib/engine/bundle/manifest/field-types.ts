// Schemas for the values in a manifest. Each accepts the spellings that can have only one meaning.

import { compact, uniq } from "es-toolkit";
import { z } from "zod";

import { fieldsMessage } from "@/lib/platform/errors/errors";
import { fieldErrors, issue, plainMessages } from "@/lib/platform/errors/zod-errors";
import { isExactNumber, isNumeric } from "@/lib/platform/json/exact-number";
import { isObject } from "@/lib/platform/json/json";
import { type Message, msg } from "@/lib/platform/messages/message";

import { invalidSkill, problemIn } from "../invalid-skill";
import { toFlag } from "./parameters";

export const text = z
  .preprocess(
    (value) => (isNumeric(value) || typeof value === "boolean" ? String(value) : value),
    z.string().trim(),
  )
  .refine(
    (value) => !/[\0\p{Cs}]/u.test(value),
    issue(msg("manifest_invalid_character", "Contains a character that is not valid text.")),
  );

/** A list, or one text with separators. List items are split too, because YAML ignores Chinese commas. */
export const listOf = (separator: RegExp) =>
  z
    .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(text.nullable()))
    .transform((items) =>
      uniq(compact(items.flatMap((item) => item?.split(separator).map((part) => part.trim())))),
    )
    .default([]);

export const NOT_NAMED_FIELDS = issue(msg("manifest_not_named_fields", "Must be a set of named fields."));

export const requiredFlag = z.preprocess(toFlag, z.boolean());

export const flag = requiredFlag.default(false);

export const checkedBy =
  <Value>(findProblem: (value: Value) => Message | null) =>
  (value: Value, context: z.RefinementCtx) => {
    const problem = findProblem(value);
    if (problem) context.addIssue(issue(problem));
  };

/** Also accepts a number written as text, such as "30". */
export const numeric = (schema: z.ZodNumber | z.ZodInt) =>
  z.preprocess(
    (value) =>
      isExactNumber(value) || (typeof value === "string" && /^[\d.]+$/.test(value)) ? Number(value) : value,
    schema,
  );

/** Lower-cases field names and drops empty fields, such as `tags:`. A bare value becomes the field `short`. */
const normalizeSection =
  (short?: PropertyKey) =>
  (value: unknown = {}) => {
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).flatMap(([name, each]) => (each === null ? [] : [[name.toLowerCase(), each]])),
      );
    return short ? { [short]: value } : value;
  };

export const section = <Shape extends z.ZodRawShape>(shape: Shape, short?: keyof Shape) =>
  z.preprocess(normalizeSection(short), z.object(shape));

/** Rejects unknown fields. For sections where a misspelt field would change what runs. */
export const strictSection = <Shape extends z.ZodRawShape>(shape: Shape, short?: keyof Shape) =>
  z.preprocess(normalizeSection(short), z.strictObject(shape));

export function parseOrRefuse<Schema extends z.ZodType>(
  schema: Schema,
  fields: unknown,
  file: string,
  locate = (problem: Message) => problem,
): z.output<Schema> {
  const parsed = schema.safeParse(fields, { error: plainMessages });
  if (parsed.success) return parsed.data;
  throw invalidSkill(problemIn(file, locate(fieldsMessage(fieldErrors(parsed.error)))));
}
