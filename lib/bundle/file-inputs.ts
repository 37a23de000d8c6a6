// A parameter with `format: file` is sent as a file, kept in the input as a reference, and reaches the skill as a path.
import { isObject, type Json, type JsonObject } from "@/lib/base/json";

/** A file's name and which bytes it has, and so what an approval binds. An artifact has this shape too. */
export type FileReference = { name: string; size: number; sha256: string };

export function isFileSchema(schema: Json | undefined): boolean {
  return isObject(schema) && schema.format === "file";
}

/** `value`, with what `replace` makes of each file in it. */
export function mapFiles(
  schema: Json | undefined,
  value: Json,
  replace: (file: Json, field: string) => Json,
  path: string[] = [],
): Json {
  if (!isObject(schema) || value === null) return value;
  if (isFileSchema(schema)) return replace(value, path.join("."));
  if (Array.isArray(value))
    return value.map((item, index) => mapFiles(schema.items, item, replace, [...path, String(index)]));
  const { properties } = schema;
  if (!isObject(value) || !isObject(properties)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      name,
      mapFiles(properties[name], field, replace, [...path, name]),
    ]),
  );
}

/** The input as the skill gets it, and the file for each path in it. Of two with one name, the second goes in a folder. */
export function placeFiles(
  schema: JsonObject,
  input: JsonObject,
): { input: JsonObject; placed: Map<string, FileReference> } {
  const placed = new Map<string, FileReference>();
  const withPaths = mapFiles(schema, input, (value) => {
    const file = value as FileReference;
    const path = placed.has(file.name) ? `.input-${placed.size + 1}/${file.name}` : file.name;
    placed.set(path, file);
    // So that a name such as "--force" can't pass for an option.
    return path.startsWith("-") ? `./${path}` : path;
  });
  return { input: withPaths as JsonObject, placed };
}
