import type { z } from "zod";

import { listOf, type Message, msg, verbatim } from "@/lib/platform/messages/message";
import { readMessage, writeMessage } from "@/lib/platform/messages/stored";

import type { FieldError } from "./errors";

const MARK = "message:";

/** A message for a schema's check. Zod carries only text, so `fieldErrors` reads it back. */
export function issue(message: Message): string {
  return MARK + writeMessage(message);
}

export const REQUIRED = msg("field_required", "This field is required.");
const UNKNOWN_FIELD = msg("field_unknown", "This is not a known field.");
const INVALID = msg("field_invalid", "This value is not valid.");

const TYPES: Record<string, Message> = {
  string: msg("field_not_text", "Must be text."),
  array: msg("field_not_list", "Must be a list."),
  object: msg("field_not_object", "Must be a set of named fields."),
  boolean: msg("field_not_boolean", "Must be true or false."),
  int: msg("field_not_integer", "Must be a whole number."),
  number: msg("field_not_number", "Must be a number."),
  date: msg("field_not_date", "Must be a date."),
};

const FORMATS: Record<string, Message> = {
  email: msg("field_not_email", "Must be an email address."),
  url: msg("field_not_url", "Must be a URL."),
  date: msg("field_not_day", "Must be a date, such as 2027-01-31."),
  datetime: msg("field_not_time", "Must be a date and time, such as 2027-01-31T09:00:00Z."),
};

/** Replaces Zod's own messages, which are for programmers and in English. */
export const plainMessages: z.core.$ZodErrorMap = (found) => issue(describe(found));

function describe(found: z.core.$ZodRawIssue): Message {
  if (found.input === undefined) return REQUIRED;
  switch (found.code) {
    case "invalid_value":
      return msg("field_not_a_choice", "Must be one of: {choices}.", {
        choices: listOf(found.values.map(String)),
      });
    case "invalid_type":
      return TYPES[found.expected === "record" ? "object" : found.expected] ?? INVALID;
    case "invalid_format":
      return FORMATS[found.format] ?? msg("field_bad_format", "This value has the wrong format.");
    case "too_big":
      return tooBig(found.origin, Number(found.maximum), found.inclusive !== false);
    case "too_small":
      return tooSmall(found.origin, Number(found.minimum), found.inclusive !== false);
    default:
      return INVALID;
  }
}

function tooBig(origin: string, max: number, isInclusive: boolean): Message {
  if (origin === "string") return msg("field_too_long", "Must be at most {max} characters.", { max });
  if (origin === "array")
    return msg("field_too_many", "Must have at most {max, plural, one {# item} other {# items}}.", { max });
  return isInclusive
    ? msg("field_too_big", "Must be at most {max}.", { max })
    : msg("field_not_below", "Must be less than {max}.", { max });
}

function tooSmall(origin: string, min: number, isInclusive: boolean): Message {
  if (origin === "string")
    return min === 1 ? REQUIRED : msg("field_too_short", "Must be at least {min} characters.", { min });
  if (origin === "array")
    return msg("field_too_few", "Must have at least {min, plural, one {# item} other {# items}}.", { min });
  return isInclusive
    ? msg("field_too_small", "Must be at least {min}.", { min })
    : msg("field_not_above", "Must be more than {min}.", { min });
}

/** A list of thousands of bad items would otherwise be answered with megabytes. */
const MAX_ISSUES = 100;

export function fieldErrors(error: z.ZodError): FieldError[] {
  return error.issues.slice(0, MAX_ISSUES).flatMap((found) => {
    if (found.code === "unrecognized_keys")
      return found.keys
        .slice(0, 20)
        .map((key) => ({ field: [...found.path, key].join("."), message: UNKNOWN_FIELD }));
    const text = found.message;
    return {
      field: found.path.join("."),
      message: text.startsWith(MARK) ? readMessage(text.slice(MARK.length)) : verbatim(text),
    };
  });
}
