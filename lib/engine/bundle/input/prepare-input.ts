// Corrects small mistakes in a run's input, when they can have only one meaning.

import { invalidInput } from "@/lib/platform/errors/errors";
import {
  cloneJson,
  isObject,
  type Json,
  type JsonObject,
  jsonSize,
  objectFrom,
} from "@/lib/platform/json/json";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg, sentences } from "@/lib/platform/messages/message";

import { argumentProblem } from "../manifest/command-rules";
import { resolveScript } from "../manifest/find-scripts";
import { isOldScriptInputSchema, isScriptInputSchema } from "../manifest/script-input";
import { validateAgainst } from "../schema/schema";
import { alternativesOf, fieldSchemaOf, itemSchemaOf } from "../schema/schema-parts";
import { convertValue, isOfType } from "./convert-value";
import { type FileReference, isFileSchema, mapFiles } from "./file-inputs";
import { receiveFiles } from "./receive-files";

const MAX_ADJUSTMENTS = 100;
const NOT_A_SCRIPT = msg("input_not_a_script", "To start another program or module, run a shell snippet.");
const NOT_UPGRADED = msg(
  "input_scripts_outdated",
  "This version was published with Skillyard 0.1.0, and can run only the scripts found then. To run its other scripts or the commands in its instructions, ask a publisher to publish the same files again.",
);

/** How the final input differs from what was sent. A null for an optional field is `omitted`. */
interface Adjustment {
  field: string;
  change: "converted" | "default" | "omitted";
  /** The original value, if it was converted. */
  from?: Json;
}

export interface PreparedInput {
  input: JsonObject;
  adjustments: Adjustment[];
  /** The bytes of the files that were sent, by hash. */
  contents: Map<string, Uint8Array>;
}

/** Converts and validates the input, and fills in defaults. Throws a refusal that names each invalid field. */
export function prepareInput(schema: JsonObject, sent: JsonObject): PreparedInput {
  const adjustments: Adjustment[] = [];
  const note = (path: string[], adjustment: Omit<Adjustment, "field">) => {
    if (adjustments.length < MAX_ADJUSTMENTS) adjustments.push({ field: path.join("."), ...adjustment });
  };
  const noteRenamed = (field: string, from: string) => note([field, "name"], { change: "converted", from });
  const { input: given, files, contents } = receiveFiles(schema, sent, noteRenamed);
  if (jsonSize(given) > LIMITS.runInputBytes) throw tooLarge("input", LIMITS.runInputBytes);

  function adjust(written: Json | undefined, value: Json, path: string[]): Json {
    if (!isObject(written) || value === null) return cloneJson(value);
    const alternatives = alternativesOf(written, schema);
    if (alternatives.some(isFileSchema)) return value;
    if (!isObject(value) && !Array.isArray(value)) {
      const scalar = path.join() === "script" ? toScript(written, value) : value;
      const converted = convertValue(alternatives, scalar);
      if (converted !== value) note(path, { change: "converted", from: value });
      // An alias can stand for a list or an object of the schema, which validation must not change.
      return cloneJson(converted);
    }
    const possible = alternatives.filter((each) => isOfType(each, value) && !hasOtherTag(each, value));
    const fitting = possible.length > 1 ? possible.filter((each) => hasFieldsOf(each, value)) : possible;
    // If several alternatives fit, use only the keywords that they share.
    const spec = fitting.length === 1 ? fitting[0]! : written;
    return Array.isArray(value)
      ? value.map((item, index) => adjust(itemSchemaOf(spec, index), item, [...path, String(index)]))
      : adjustFields(spec, value, path);
  }

  function adjustFields(spec: JsonObject, value: JsonObject, path: string[]): JsonObject {
    const { properties, required } = spec;
    const fields = new Map<string, Json>();
    for (const [name, field] of Object.entries(value)) {
      const written = fieldSchemaOf(spec, name);
      const isOptional =
        isObject(properties) && name in properties && !(Array.isArray(required) && required.includes(name));
      if (field === null && isOptional && alternativesOf(written, schema).every(rejectsNull))
        note([...path, name], { change: "omitted" });
      else fields.set(name, adjust(written, field, [...path, name]));
    }
    for (const [name, field] of Object.entries(isObject(properties) ? properties : {})) {
      if (fields.has(name) || !isObject(field) || field.default === undefined) continue;
      // Python's `count: int = None` gives a null default, which means that there is no default.
      if (field.default === null && alternativesOf(field, schema).every(rejectsNull)) continue;
      note([...path, name], { change: "default" });
      fields.set(name, cloneJson(field.default));
    }
    return objectFrom([...fields]);
  }

  // The schema describes a file as a path, so validate the paths. Validation also fills in the remaining defaults.
  const checked = mapFiles(schema, adjust(schema, given, []), (file, field) =>
    files.has(field) ? (file as FileReference).name : file,
  );
  const errors = validateAgainst(schema, checked);
  for (const error of errors)
    if (error.field === "script" && isScriptInputSchema(schema) && "script" in given)
      error.message = sentences(error.message, isOldScriptInputSchema(schema) ? NOT_UPGRADED : NOT_A_SCRIPT);
  if (errors.length === 0 && isScriptInputSchema(schema)) {
    const { script, args } = checked as JsonObject;
    const message =
      Array.isArray(args) &&
      argumentProblem(
        script as string,
        args.filter((arg) => typeof arg === "string"),
      );
    if (message) errors.push({ field: "args", message });
  }
  const input = mapFiles(schema, checked, (_, field) => {
    if (!files.has(field))
      errors.push({ field, message: msg("input_file_default", "A file can't have a default.") });
    return files.get(field) ?? null;
  }) as JsonObject;
  if (errors.length > 0) throw invalidInput(errors);
  return { input, adjustments, contents };
}

function toScript<Value>({ enum: scripts }: JsonObject, value: Value): Value | string {
  if (typeof value !== "string" || !Array.isArray(scripts) || scripts.includes(value)) return value;
  const names = scripts.filter((script) => typeof script === "string");
  return resolveScript(value, names) ?? value;
}

function rejectsNull(spec: JsonObject): boolean {
  if (spec.nullable === true) return false;
  return Array.isArray(spec.enum) ? !spec.enum.includes(null) : !isOfType(spec, null);
}

/** Whether the value has a different tag from this branch of a tagged union. */
function hasOtherTag({ properties }: JsonObject, value: Json): boolean {
  return (
    isObject(properties) &&
    isObject(value) &&
    Object.entries(properties).some(([name, field]) => {
      const tags = isObject(field) && ("const" in field ? [field.const] : field.enum);
      return (
        Array.isArray(tags) && tags.length === 1 && typeof value[name] === "string" && value[name] !== tags[0]
      );
    })
  );
}

/** For a union with no tag: whether the value has all of this branch's required fields and none that it forbids. */
function hasFieldsOf(spec: JsonObject, value: Json): boolean {
  if (!isObject(value)) return true;
  const hasDefault = (field: Json | undefined) => isObject(field) && field.default !== undefined;
  const required = Array.isArray(spec.required) ? (spec.required as string[]) : [];
  return (
    required.every((name) => Object.hasOwn(value, name) || hasDefault(fieldSchemaOf(spec, name))) &&
    Object.keys(value).every((name) => fieldSchemaOf(spec, name) !== false)
  );
}
