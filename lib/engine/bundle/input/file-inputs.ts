// A parameter with `format: file` is sent as a file, kept in the input as a reference, and reaches the skill as a path.

import { isObject, type Json, type JsonObject, mapFields } from "@/lib/platform/json/json";

import { simplifySchema } from "../schema/schema-parts";
import { ancestorFolders } from "../upload/paths";

/** Identifies a file's content, so that an approval is bound to it. An artifact has the same shape. */
export type FileReference = { name: string; size: number; sha256: string };

export function isFileSchema(schema: Json | undefined): boolean {
  return isObject(schema) && schema.format === "file";
}

/** Returns `whole` with `replace` applied to each file in it. In a list, a folder may be replaced by its files. */
export function mapFiles(root: JsonObject, whole: Json, replace: (file: Json, field: string) => Json): Json {
  function map(written: Json | undefined, value: Json, path: string[]): Json {
    if (!isObject(written) || value === null) return value;
    const schema =
      written.properties || written.items || written.format ? written : simplifySchema(written, root);
    if (isFileSchema(schema)) return replace(value, path.join("."));
    if (Array.isArray(value))
      return value.flatMap((item, index) => {
        const mapped = map(schema.items, item, [...path, String(index)]);
        return !Array.isArray(item) && Array.isArray(mapped) ? mapped : [mapped];
      });
    const { properties } = schema;
    if (!isObject(value) || !isObject(properties)) return value;
    return mapFields(value, (field, name) => map(properties[name], field, [...path, name]));
  }
  // Most skills take no file, and their input can be large.
  return JSON.stringify(root).includes('"format":"file"') ? map(root, whole, []) : whole;
}

/** The files that the input gives only by name. */
export function listFileNames(schema: JsonObject, input: JsonObject): string[] {
  const names = new Set<string>();
  mapFiles(schema, input, (file) => {
    if (typeof file === "string") names.add(file);
    return null;
  });
  return [...names];
}

/** The file at that path or, as a list, the files in the folder at that path. */
export function findFileOrFolder<File extends { name: string }>(
  files: File[],
  path: string,
): File | File[] | undefined {
  // A Mac types an accent as two characters, and most names have it as one.
  const wanted = path.normalize();
  const prefix = wanted.endsWith("/") ? wanted : `${wanted}/`;
  const inside = files.filter(({ name }) => name.normalize().startsWith(prefix));
  const file =
    files.find(({ name }) => name === path) ?? files.find(({ name }) => name.normalize() === wanted);
  return file ?? (inside.length > 0 ? inside : undefined);
}

/** Replaces each file in the input with its path. A file whose path is already taken gets its own folder. */
export function placeFiles(
  schema: JsonObject,
  input: JsonObject,
): { input: JsonObject; placed: Map<string, FileReference> } {
  const placed = new Map<string, FileReference>();
  const folders = new Set<string>();
  const withPaths = mapFiles(schema, input, (value) => {
    const file = value as FileReference;
    const above = ancestorFolders(file.name).slice(1);
    const isTaken = folders.has(file.name) || [...above, file.name].some((each) => placed.has(each));
    const path = isTaken ? `.input-${placed.size + 1}/${file.name}` : file.name;
    placed.set(path, file);
    if (!isTaken) for (const folder of above) folders.add(folder);
    // So that a name such as "--force" is not read as an option.
    return path.startsWith("-") ? `./${path}` : path;
  });
  return { input: withPaths as JsonObject, placed };
}
