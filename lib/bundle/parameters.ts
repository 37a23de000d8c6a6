import { isObject, type Json, type JsonObject } from "@/lib/base/json";

/** `parameters` holds either a JSON Schema or the short form, a field for each parameter. */
export function toInputSchema(parameters: JsonObject): JsonObject {
  // In the short form every value describes a parameter, even one that is named "type" or "required".
  const isSchema =
    parameters.type === "object" || "$schema" in parameters || Array.isArray(parameters.required);
  if (isSchema) return parameters;

  const properties: [string, Json][] = [];
  const required: string[] = [];
  for (const [name, spec] of Object.entries(parameters)) {
    if (isObject(spec) && typeof spec.required === "boolean") {
      const { required: isRequired, ...schema } = spec;
      if (isRequired) required.push(name);
      properties.push([name, schema]);
    } else {
      properties.push([name, typeof spec === "string" ? { type: spec } : spec]);
    }
  }
  // Closed, so that a misspelt name is an error rather than a silent default.
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    required,
    additionalProperties: false,
  };
}

export interface Parameter {
  name: string;
  required: boolean;
  schema: JsonObject;
}

export function listParameters({ properties, required }: JsonObject): Parameter[] {
  return Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => ({
    name,
    required: Array.isArray(required) && required.includes(name),
    schema: isObject(schema) ? schema : {},
  }));
}

/** The first of each parameter's `examples`. */
export function exampleInput(inputSchema: JsonObject): JsonObject {
  return Object.fromEntries(
    listParameters(inputSchema).flatMap(({ name, schema: { examples } }) =>
      Array.isArray(examples) && examples[0] !== undefined ? [[name, examples[0]]] : [],
    ),
  );
}
