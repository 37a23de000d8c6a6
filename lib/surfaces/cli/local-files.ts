// Reads the files and folders on this machine that a run's input names.

import fs from "node:fs";
import path from "node:path";

import { sumBy } from "es-toolkit";

import { isFileSchema, listFileNames, mapFiles } from "@/lib/engine/bundle/input/file-inputs";
import { listParameters } from "@/lib/engine/bundle/manifest/parameters";
import { listFolder } from "@/lib/engine/bundle/upload/folder";
import { tooManyFiles } from "@/lib/engine/bundle/upload/listing";
import { joinPath } from "@/lib/engine/bundle/upload/paths";
import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import { type Json, type JsonObject, objectFrom } from "@/lib/platform/json/json";
import { LIMITS, tooLarge } from "@/lib/platform/limits";

import { refuse } from "./wording";

type LocalFile = Pick<SourceFile, "path" | "size" | "read">;

/**
 * Replaces each path in the input with that file, or with that folder's files. `attached` has the paths from `--file`.
 * A name in the input that `isOnServer` accepts is left for the server to find.
 */
export async function withLocalFiles(
  schema: JsonObject,
  typed: JsonObject,
  attached: string[],
  isOnServer: (name: string) => boolean = () => false,
): Promise<JsonObject> {
  const input = attach(schema, typed, attached);
  const isLocal = (name: string) => attached.includes(name) || !isOnServer(name);
  const listed = new Map<string, LocalFile | LocalFile[]>();
  for (const name of listFileNames(schema, input).filter(isLocal))
    if (fs.existsSync(name)) listed.set(name, await listAt(name));

  const all = [...listed.values()].flat();
  if (all.length > LIMITS.runFiles) throw tooManyFiles("input", LIMITS.runFiles);
  if (sumBy(all, ({ size }) => size) > LIMITS.runInputFileBytes)
    throw tooLarge("files", LIMITS.runInputFileBytes);
  const encoded = new Map<LocalFile, Json>();
  for (const file of all)
    encoded.set(file, { name: file.path, base64: Buffer.from(await file.read()).toString("base64") });

  return mapFiles(schema, input, (file, field) => {
    if (typeof file !== "string" || !isLocal(file)) return file;
    const found = listed.get(file);
    if (!found) throw refuse("invalid_input", `${field}: There is no file ${file}.`);
    return Array.isArray(found) ? found.map((each) => encoded.get(each)!) : encoded.get(found)!;
  }) as JsonObject;
}

/** Adds the paths to the skill's only file parameter. */
function attach(schema: JsonObject, input: JsonObject, paths: string[]): JsonObject {
  if (paths.length === 0) return input;
  const [only, other] = listParameters(schema).filter(
    (each) => isFileSchema(each.schema) || isFileSchema(each.schema.items),
  );
  if (!only) throw refuse("invalid_input", "This skill has no file parameter, so --file can't be used.");
  if (other)
    throw refuse(
      "invalid_input",
      `This skill has several file parameters. Give each its path in --input, as in {"${only.name}": "PATH"}.`,
    );
  const all = [input[only.name] ?? [], paths].flat();
  return objectFrom([
    ...Object.entries(input),
    [only.name, isFileSchema(only.schema) && all.length === 1 ? all[0]! : all],
  ]);
}

async function listAt(given: string): Promise<LocalFile | LocalFile[]> {
  const stats = fs.statSync(given);
  if (stats.isFile()) return { path: given, size: stats.size, read: () => fs.promises.readFile(given) };
  if (!stats.isDirectory()) throw refuse("invalid_input", `${given} is neither a file nor a folder.`);
  const files = await listFolder(given);
  if (files.length === 0) throw refuse("invalid_input", `The folder ${given} has no files.`);
  const link = files.find((file) => file.link);
  if (link)
    throw refuse(
      "invalid_input",
      `${path.join(given, link.path)} is a symbolic link, which is never followed. Put a copy in its place.`,
    );
  const folder = folderNameOf(given);
  return files.map((file) => ({ ...file, path: joinPath(folder, file.path) }));
}

/** As for a file, a relative path is kept, and of any other only the last part. */
function folderNameOf(given: string): string {
  const parts = path.normalize(given).split(path.sep).filter(Boolean);
  return path.isAbsolute(given) || parts.includes("..")
    ? path.basename(path.resolve(given))
    : parts.join("/");
}
