// A skill as a function in OpenAI's tool format. A call's arguments are later checked against the full schema.

import { isFileSchema } from "@/lib/engine/bundle/input/file-inputs";
import { withWhenToUse } from "@/lib/engine/bundle/manifest/invocation";
import { isRunnable, type Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { shortenName } from "@/lib/engine/bundle/portable";
import { schemaProblem } from "@/lib/engine/bundle/schema/schema";
import { upgradeSchema } from "@/lib/engine/bundle/schema/schema-dialects";
import { mapSubschemas, resolveReference } from "@/lib/engine/bundle/schema/schema-parts";
import { isObject, type Json, type JsonObject, jsonSize } from "@/lib/platform/json/json";
import { truncate } from "@/lib/platform/text/text";

const MAX_DESCRIPTION_LENGTH = 1024;
const MAX_SCHEMA_BYTES = 8000;
const OUTLINE_DESCRIPTION_LENGTH = 80;
const NO_PARAMETERS: JsonObject = { type: "object", properties: {} };

/** Up to 64 letters, digits, hyphens and underscores. No namespace has two underscores in a row. */
export function functionName(skillId: string): string {
  return shortenName(skillId.replace("/", "__"));
}

export function toFunction(
  skill: { id: string; description: string; whenToUse?: string | null },
  manifest: Manifest,
) {
  return {
    name: functionName(skill.id),
    description: truncate(withWhenToUse(skill), MAX_DESCRIPTION_LENGTH),
    parameters: (isRunnable(manifest) && parametersOf(manifest.inputSchema)) || NO_PARAMETERS,
  };
}

/** The whole schema, or an outline of its fields if the schema is too large or has a reference that can't be resolved. */
function parametersOf(written: JsonObject): JsonObject | undefined {
  const schema = upgradeSchema(written);
  const { $defs, definitions } = schema;
  const { properties, required } = fieldsOf(schema);
  const outline = Object.fromEntries(
    Object.entries(properties).map(([name, each]) => [name, outlineOf(each)]),
  );
  return [
    { properties, ...($defs && { $defs }), ...(definitions && { definitions }) },
    { properties: outline },
  ]
    .map((fields) => toCallerSchema({ type: "object", ...fields, required }) as JsonObject)
    .find(
      (sent) =>
        jsonSize(sent) <= MAX_SCHEMA_BYTES &&
        !(/"\$(ref|dynamicRef)"/.test(JSON.stringify(sent)) && schemaProblem(sent)),
    );
}

/** The top level may only have plain properties, so those under allOf, anyOf, oneOf and $ref are merged into it. */
function fieldsOf(root: JsonObject): { properties: JsonObject; required: Json[] } {
  const properties = new Map<string, Json>();
  const required = new Set<Json>();
  const seen = new Set<Json>();
  function gather(schema: Json | undefined, always: boolean): void {
    if (!isObject(schema) || seen.has(schema)) return;
    seen.add(schema);
    for (const [name, field] of Object.entries(isObject(schema.properties) ? schema.properties : {}))
      if (!properties.has(name)) properties.set(name, field);
    if (always) for (const name of [schema.required ?? []].flat()) required.add(name);
    for (const part of [resolveReference(schema.$ref, root), schema.allOf].flat()) gather(part, always);
    for (const alternative of [schema.anyOf, schema.oneOf].flat()) gather(alternative, false);
  }
  gather(root, true);
  return { properties: Object.fromEntries(properties), required: [...required] };
}

function outlineOf(field: Json): JsonObject {
  if (!isObject(field)) return {};
  const { type, format, description } = field;
  return {
    ...(type && { type }),
    ...(format && { format }),
    ...(typeof description === "string" && {
      description: truncate(description, OUTLINE_DESCRIPTION_LENGTH),
    }),
  };
}

const FILE = {
  type: "object",
  properties: {
    name: { type: "string" },
    base64: {
      type: "string",
      description: "Its bytes. For an artifact of a run, give its size and sha256 instead.",
    },
    size: { type: "integer" },
    sha256: { type: "string" },
  },
  required: ["name"],
};

/** For a client that sends files by upload links. */
export const LINKED_FILE = {
  type: "object",
  properties: {
    name: { type: "string" },
    size: { type: "integer" },
    sha256: {
      type: "string",
      description: "As printed by an upload from upload_files, or as listed for a run's artifact",
    },
  },
  required: ["name", "size", "sha256"],
};

/** The schema of what a caller sends: a file as an object, every list with `items`, and no keyword of our own. */
export function toCallerSchema(schema: Json, usesLinks = false): Json {
  if (!isObject(schema)) return schema;
  const { aliases: _, ...sent } = mapSubschemas(schema, (each) => toCallerSchema(each, usesLinks));
  if (isFileSchema(schema))
    return {
      ...(usesLinks ? LINKED_FILE : FILE),
      ...(schema.description && { description: schema.description }),
    };
  // Draft 7 writes a tuple as a list of schemas, which later drafts refuse.
  const isList = [sent.type].flat().includes("array") || Array.isArray(sent.items);
  if (isList && !isObject(sent.items)) sent.items = {};
  return sent;
}
