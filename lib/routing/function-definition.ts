// A skill as a function that OpenAI's protocol takes. A call's arguments are checked against the whole schema afterwards.
import { isObject, type Json, type JsonObject, jsonSize } from "@/lib/base/json";
import { cutTo } from "@/lib/base/text";
import { isFileSchema } from "@/lib/bundle/file-inputs";
import { isRunnable, type Manifest } from "@/lib/bundle/manifest";
import { shortName } from "@/lib/bundle/portable";

const MAX_DESCRIPTION_LENGTH = 1024;
const MAX_SCHEMA_BYTES = 8000;

/** Up to 64 letters, digits, hyphens and underscores. No namespace has two underscores in a row. */
export function functionName(skillId: string): string {
  return shortName(skillId.replace("/", "__"));
}

export function toFunction({ id, description }: { id: string; description: string }, manifest: Manifest) {
  // Only an object's plain fields may stand at the top.
  const { properties = {}, required = [], $defs, definitions } = manifest.inputSchema;
  const parameters = asSent({
    type: "object",
    properties,
    required,
    ...($defs && { $defs }),
    ...(definitions && { definitions }),
  });
  const fits = isRunnable(manifest) && jsonSize(parameters) <= MAX_SCHEMA_BYTES;
  return {
    name: functionName(id),
    description: cutTo(description, MAX_DESCRIPTION_LENGTH),
    parameters: (fits ? parameters : { type: "object", properties: {} }) as JsonObject,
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
const MAPS_OF_SCHEMAS = ["properties", "patternProperties", "$defs", "definitions"];
const HOLDERS_OF_SCHEMAS = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not"];

/** The schema of what a caller sends: a file as an object, every list with `items`, and no keyword of our own. */
export function asSent(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(asSent);
  if (!isObject(schema)) return schema;
  const { aliases: _, ...sent } = schema;
  if (isFileSchema(schema))
    return { ...FILE, ...(schema.description && { description: schema.description }) };
  for (const [keyword, value] of Object.entries(sent)) {
    if (HOLDERS_OF_SCHEMAS.includes(keyword)) sent[keyword] = asSent(value);
    if (MAPS_OF_SCHEMAS.includes(keyword) && isObject(value))
      sent[keyword] = Object.fromEntries(Object.entries(value).map(([name, each]) => [name, asSent(each)]));
  }
  if ([sent.type].flat().includes("array") && !isObject(sent.items)) sent.items = {};
  return sent;
}
