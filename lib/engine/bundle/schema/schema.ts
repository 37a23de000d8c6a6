import { Ajv, type ValidateFunction } from "ajv";
import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020.js";
import { sumBy } from "es-toolkit";
import { LRUCache } from "lru-cache";

import { sha256 } from "@/lib/platform/digest";
import { fieldsMessage, reasonOf } from "@/lib/platform/errors/errors";
import { isExactNumber } from "@/lib/platform/json/exact-number";
import {
  isObject,
  type Json,
  type JsonObject,
  jsonSize,
  mapExactNumbers,
  mapFields,
  stringifyJson,
} from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";
import { runWithTimeout } from "@/lib/platform/timeout";

import { invalidSkill } from "../invalid-skill";
import { toRegExp, upgradeSchema } from "./schema-dialects";
import { type InputError, toFieldErrors } from "./schema-errors";
import { EXACT_KEYWORDS, NumberPlaceholders, withExactKeywords } from "./schema-keywords";
import { resolveReference, mapSubschemas } from "./schema-parts";

/** Validation may take one second, plus this much for each megabyte, so that size alone never causes a timeout. */
const MS_PER_MEGABYTE = 1000;

// Authors add keywords of their own, which strict mode would refuse.
const options = {
  allErrors: true,
  // Includes the failing schema in each error, so that messages can list its fields.
  verbose: true,
  useDefaults: true,
  strict: false,
  logger: false,
  ownProperties: true,
  passContext: true,
  // Optimizing the generated code would double the time to compile.
  code: { optimize: false, regExp: toRegExp },
} as const;
const drafts = {
  current: withExactKeywords(new Ajv2020(options)),
  older: withExactKeywords(new Ajv(options)),
};

const validators = new LRUCache<string, ValidateFunction>({ max: 500 });
/** Most versions have the same schema as the one before, and compiling is slow. */
const validSchemaHashes = new LRUCache<string, true>({ max: 5000 });

function compile({ $schema: draft, ...written }: JsonObject): ValidateFunction {
  // An async validator returns a promise, which is truthy and would count as valid.
  if (written.$async) throw invalidSkill(msg("schema_async", "$async is not supported."));
  const schema = upgradeSchema(written);
  const rounded = mapExactNumbers(schema, Number) as JsonObject;
  // pydantic 1 and others write draft 7's tuples, and name no draft.
  const isOlder =
    (typeof draft === "string" && draft.includes("draft-0")) ||
    (!drafts.current.validateSchema(rounded) && drafts.older.validateSchema(rounded));
  const checker = isOlder ? drafts.older : drafts.current;
  if (!checker.validateSchema(rounded)) {
    const [first] = toFieldErrors(checker.errors?.slice(0, 1) ?? []);
    throw invalidSkill(
      first ? fieldsMessage([first]) : msg("schema_invalid", "This is not a valid JSON Schema."),
    );
  }
  // A new instance, so that one skill's `$id` can't be seen or taken by another.
  const ajv = new (isOlder ? Ajv : Ajv2020)({ ...options, validateSchema: false });
  return addFormats(withExactKeywords(ajv)).compile(withDoubles(withoutBranchDefaults(schema)));
}

/**
 * Ajv fills in the defaults of every branch that it tries through a `$ref`, even of branches that then fail. This
 * removes those defaults, and `prepareInput` applies the ones of the matching branch.
 */
function withoutBranchDefaults(root: JsonObject): JsonObject {
  const inBranches = new Set<Json>();
  function mark(part: Json | undefined): null {
    if (!isObject(part) || inBranches.has(part)) return null;
    inBranches.add(part);
    mapSubschemas(part, mark);
    return mark(resolveReference(part.$ref, root));
  }
  function findBranches(schema: JsonObject): JsonObject {
    for (const branch of [schema.anyOf, schema.oneOf, schema.not, schema.if].flat()) mark(branch);
    return mapSubschemas(schema, findBranches);
  }
  function strip(schema: JsonObject): JsonObject {
    const copy = mapSubschemas(schema, strip);
    if (inBranches.has(schema)) delete copy.default;
    return copy;
  }
  findBranches(root);
  return strip(root);
}

/** Ajv's own keywords take only doubles. */
function withDoubles(schema: JsonObject): JsonObject {
  return mapFields(mapSubschemas(schema, withDoubles), (value, keyword) =>
    keyword === "default" || (isExactNumber(value) && !(keyword in EXACT_KEYWORDS))
      ? mapExactNumbers(value, Number)
      : value,
  );
}

/** Counts object fields at any depth. List items themselves don't count, so an `enum` may be long. */
function countFields(value: Json): number {
  if (!isObject(value) && !Array.isArray(value)) return 0;
  const children = Object.values(value);
  return sumBy(children, countFields) + (Array.isArray(value) ? 0 : children.length);
}

export function schemaProblem(schema: JsonObject): Message | null {
  // Compiling blocks the process, and is far slower for each field than parsing.
  if (countFields(schema) > LIMITS.schemaFields)
    return msg("schema_too_large", "A schema can have at most {max, number} fields and keywords.", {
      max: LIMITS.schemaFields,
    });
  try {
    const hash = sha256(stringifyJson(schema));
    if (!validSchemaHashes.has(hash)) compile(schema);
    validSchemaHashes.set(hash, true);
    return null;
  } catch (error) {
    if (!(error instanceof SyntaxError)) return reasonOf(error);
    return msg("schema_pattern_invalid", "A pattern in the schema is not valid ({error}).", {
      error: error.message,
    });
  }
}

/** Checks `value` against a skill's JSON Schema, and fills in the schema's defaults in place. */
export function validateAgainst(schema: JsonObject, value: Json): InputError[] {
  const key = stringifyJson(schema);
  const validate = validators.get(key) ?? compile(schema);
  validators.set(key, validate);
  const timeoutMs = 1000 + Math.ceil((MS_PER_MEGABYTE * jsonSize(value)) / 1e6);
  const holder = [value];
  const placeholders = new NumberPlaceholders(holder);
  const place = {
    instancePath: "",
    parentData: holder,
    parentDataProperty: 0,
    rootData: holder,
    dynamicAnchors: {},
  };
  try {
    if (runWithTimeout(() => validate.call(placeholders, holder[0], place), timeoutMs)) return [];
  } catch {
    return [
      {
        field: "",
        message: msg("schema_check_timed_out", "Validation against the skill's schema timed out."),
      },
    ];
  } finally {
    placeholders.restore();
  }
  return toFieldErrors(validate.errors ?? []);
}
