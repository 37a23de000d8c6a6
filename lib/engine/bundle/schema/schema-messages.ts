// Ajv's own messages are English fragments for programmers, so each keyword has a whole message here.

import type { ErrorObject } from "ajv";

import { REQUIRED } from "@/lib/platform/errors/zod-errors";
import { type Json, stringifyJson } from "@/lib/platform/json/json";
import { anyOf, listOf, type Message, msg } from "@/lib/platform/messages/message";

const MAX_FIELDS_LISTED = 30;

const TYPE_NAMES: Record<string, Message> = {
  string: msg("json_type_string", "text"),
  number: msg("json_type_number", "a number"),
  integer: msg("json_type_integer", "a whole number"),
  boolean: msg("json_type_boolean", "true or false"),
  array: msg("json_type_array", "a list"),
  object: msg("json_type_object", "an object"),
  null: msg("json_type_null", "null"),
};

const FORMATS = new Map(
  Object.entries({
    email: msg("input_not_email", "Must be an email address."),
    date: msg("input_not_date", "Must be a date, such as 2030-01-31."),
    "date-time": msg("input_not_date_time", "Must be a date and time, such as 2030-01-31T09:00:00Z."),
    time: msg("input_not_time", "Must be a time, such as 09:00:00Z."),
    uri: msg("input_not_url", "Must be a URL, such as https://example.com."),
  }),
);

/** For the keywords that compare a value with their own. It is given as JSON, so that a long number keeps its digits. */
const COMPARISONS = new Map(
  Object.entries<(value: string) => Message>({
    const: (value) => msg("input_not_equal", "Must be {value}.", { value }),
    multipleOf: (value) => msg("input_not_multiple", "Must be a multiple of {value}.", { value }),
    minimum: (min) => msg("input_too_small", "Must be at least {min}.", { min }),
    maximum: (max) => msg("input_too_big", "Must be at most {max}.", { max }),
    exclusiveMinimum: (min) => msg("input_not_above", "Must be more than {min}.", { min }),
    exclusiveMaximum: (max) => msg("input_not_below", "Must be less than {max}.", { max }),
  }),
);

export function describeError({ keyword, params, schema, parentSchema }: ErrorObject): Message {
  const comparison = COMPARISONS.get(keyword);
  if (comparison) return comparison(stringifyJson(schema));
  const limit = params.limit as number;
  switch (keyword) {
    case "required":
      return REQUIRED;
    case "dependencies":
    case "dependentRequired":
      return msg("input_required_with", "This field is required when {other} is set.", {
        other: params.property as string,
      });
    case "additionalProperties":
      return unknownField(Object.keys((parentSchema?.properties ?? {}) as object));
    case "unevaluatedProperties":
      return msg("input_field_not_allowed", "The field {name} is not allowed.", {
        name: params.unevaluatedProperty as string,
      });
    case "propertyNames":
      return msg("input_field_name_invalid", "{name} is not a valid field name.", {
        name: params.propertyName as string,
      });
    case "type":
      return msg("input_wrong_type", "Must be {types}.", {
        types: anyOf(
          String(params.type)
            .split(",")
            .map((type) => TYPE_NAMES[type] ?? type),
        ),
      });
    case "format":
      return (
        FORMATS.get(params.format as string) ??
        msg("input_wrong_format", "Must be in the {format} format.", { format: params.format as string })
      );
    case "formatMinimum":
    case "formatMaximum":
    case "formatExclusiveMinimum":
    case "formatExclusiveMaximum":
      return msg("input_out_of_range", "Must be {comparison} {limit}.", {
        comparison: params.comparison as string,
        limit,
      });
    case "pattern":
      return msg("input_pattern_mismatch", 'Must match the pattern "{pattern}".', {
        pattern: params.pattern as string,
      });
    case "enum":
      return msg("input_not_a_choice", "Must be one of: {choices}.", {
        choices: listOf((schema as Json[]).map((value) => stringifyJson(value))),
      });
    case "minLength":
      return msg(
        "input_too_short",
        "Must be at least {min, plural, one {# character} other {# characters}}.",
        { min: limit },
      );
    case "maxLength":
      return msg("input_too_long", "Must be at most {max, plural, one {# character} other {# characters}}.", {
        max: limit,
      });
    case "minItems":
      return msg("input_too_few_items", "Must have at least {min, plural, one {# item} other {# items}}.", {
        min: limit,
      });
    case "maxItems":
    case "items":
    case "additionalItems":
    case "unevaluatedItems":
      return msg("input_too_many_items", "Must have at most {max, plural, one {# item} other {# items}}.", {
        max: limit,
      });
    case "minProperties":
      return msg(
        "input_too_few_fields",
        "Must have at least {min, plural, one {# field} other {# fields}}.",
        { min: limit },
      );
    case "maxProperties":
      return msg(
        "input_too_many_fields",
        "Must have at most {max, plural, one {# field} other {# fields}}.",
        { max: limit },
      );
    case "uniqueItems":
      return msg("input_duplicate_items", "Must not have duplicate items.");
    case "contains":
      return params.maxContains === undefined
        ? msg(
            "input_too_few_matches",
            "Must have at least {min, plural, one {# matching item} other {# matching items}}.",
            { min: params.minContains as number },
          )
        : msg("input_match_count", "Must have {min} to {max} matching items.", {
            min: params.minContains as number,
            max: params.maxContains as number,
          });
    case "anyOf":
      return msg("input_no_alternative", "Must match one of the allowed forms.");
    case "oneOf":
      return msg("input_not_one_alternative", "Must match exactly one of the allowed forms.");
    case "not":
    case "false schema":
      return msg("input_not_allowed", "This value is not allowed.");
    default:
      return msg("input_breaks_rule", "This value doesn't meet the schema's \"{keyword}\" rule.", {
        keyword: (params.failingKeyword as string | undefined) ?? keyword,
      });
  }
}

function unknownField(known: string[]): Message {
  return known.length > 0
    ? msg("input_unknown_field", "Unknown field. Valid fields: {fields}.", {
        fields: listOf(known.slice(0, MAX_FIELDS_LISTED)),
      })
    : msg("input_takes_no_fields", "Unknown field. No fields are accepted here.");
}
