import { z } from "zod";

import { issue } from "@/lib/platform/errors/zod-errors";
import {
  findOversizedNumber,
  isObject,
  type JsonObject,
  nestsTooDeep,
  OVERSIZED_NUMBER,
} from "@/lib/platform/json/json";
import { lazyTextOf } from "@/lib/platform/json/lazy-json";
import { LIMITS } from "@/lib/platform/limits";
import { languageTags } from "@/lib/platform/messages/languages";
import { listOf, msg } from "@/lib/platform/messages/message";
import { wordForCaller } from "@/lib/platform/messages/message-view";

import { ROLES } from "./roles";
import { isServiceAccount, serviceAccountName } from "./service-accounts";

/** Trimmed text that Postgres can store. */
export function text(maxLength: number) {
  return z
    .string()
    .trim()
    .max(maxLength)
    .refine(
      (value) => !/[\0\p{Cs}]/u.test(value),
      issue(msg("field_bad_character", "Contains a character that is not valid text.")),
    );
}

export const id = text(100).min(1);

export const email = z.string().trim().toLowerCase().pipe(z.email().max(254));

export const namespaceName = z
  .string()
  .trim()
  .max(64)
  .regex(
    /^[a-z0-9]+([-_][a-z0-9]+)*$/,
    issue(
      msg("field_not_a_name", "Use only lower-case letters and digits, with single hyphens between them."),
    ),
  );

export const role = z.enum(ROLES);

/** A boolean in a body, or "true" or "false" in a query string. */
export const flag = z.union(
  [z.boolean(), z.stringbool()],
  issue(msg("field_not_boolean", "Must be true or false.")),
);

/** A number in a body, or its digits in a query string. */
export const number = z.coerce.number<number | string>();

export const personView = z
  .object({ name: z.string(), email: z.string() })
  .overwrite((person) =>
    isServiceAccount(person) ? { ...person, name: wordForCaller(serviceAccountName(person.email)) } : person,
  );

export const decision = { decision: z.enum(["approve", "reject"]), reason: text(2000).optional() };

export const rejectionHasReason = z.refine<{ decision: string; reason?: string }>(
  ({ decision, reason }) => decision === "approve" || Boolean(reason),
  { path: ["reason"], error: issue(msg("rejection_needs_reason", "A reason is required to reject.")) },
);

/** A JSON object from a caller. It keeps its digits and key order. */
export const jsonObject = z
  .custom<JsonObject>(isObject, issue(msg("field_not_json_object", "Must be a JSON object.")))
  .superRefine((input, context) => {
    if (lazyTextOf(input)) return;
    if (nestsTooDeep(input))
      return context.addIssue(
        issue(msg("field_too_deep", "Must be nested at most {max} levels deep.", { max: LIMITS.nesting })),
      );
    const path = findOversizedNumber(input);
    if (path)
      context.addIssue({
        code: "custom",
        path,
        message: issue(OVERSIZED_NUMBER),
      });
  })
  .meta({ type: "object" });

/** JSON that Skillyard has read before, passed on as it is. */
export const jsonObjectView = z.custom<JsonObject>().meta({ type: "object" });

export const languageTag = z.string().refine((tag) => languageTags().includes(tag), {
  error: () =>
    issue(
      msg("language_unknown", "Must be one of these languages: {tags}.", { tags: listOf(languageTags()) }),
    ),
});
