// A skill's SKILL.md and manifest as the fields of a form. The browser uses this too.

import { attempt, intersection, isEqual } from "es-toolkit";

import { isObject, type JsonObject } from "@/lib/platform/json/json";

import { readFields } from "../manifest/fields";
import { readIdentity } from "../manifest/identity";
import { splitInstructions } from "../manifest/instructions";
import { listParameters, toInputSchema } from "../manifest/parameters";
import { INSTRUCTIONS_FILE, MANIFEST_FILE } from "../upload/listing";
import { editField, type FieldChange } from "./edit-field";
import { hasConflict, type TextConflict } from "./merge-text";

/** The text of the SKILL.md and of the manifest, by path. */
export type SkillTexts = Record<string, string>;

export interface FormParameter {
  name: string;
  type: string;
  description: string;
  required: boolean;
}

export interface SkillForm {
  name: string;
  description: string;
  /** Empty if the registry does the numbering. */
  version: string;
  examples: string[];
  /** Null if they are written as a JSON Schema or a list, which says more than the form could keep. */
  parameters: FormParameter[] | null;
  /** The SKILL.md, split before its instructions. */
  instructions: { path: string; head: string; body: string } | null;
}

export type FormChange =
  | { field: "name" | "description" | "version"; value: string }
  | { field: "examples"; value: string[] }
  /** `name` is the parameter's present name. It is added if there is none, and removed if `value` is null. */
  | { field: "parameter"; name: string; value: Partial<FormParameter> | null };

interface Parsed {
  path: string;
  values: JsonObject;
  body: string;
}

/** The manifest first, since its fields win. */
function parse(texts: SkillTexts): Parsed[] {
  return [MANIFEST_FILE, INSTRUCTIONS_FILE].flatMap((pattern) => {
    const path = Object.keys(texts).find((each) => pattern.test(each));
    if (path === undefined) return [];
    const text = texts[path]!;
    const { frontmatter, body } =
      pattern === MANIFEST_FILE ? { frontmatter: text, body: "" } : splitInstructions(text, path);
    return {
      path,
      body,
      values: readFields(frontmatter, path, ["name", "description", "parameters"]).values,
    };
  });
}

/** Null if the files can only be put right as text. */
export function readForm(texts: SkillTexts): SkillForm | null {
  if (Object.values(texts).some(hasConflict)) return null;
  const [, form] = attempt(() => {
    const files = parse(texts);
    const identities = files.map(({ path, values }) => readIdentity(values, path));
    const first = (field: "name" | "description" | "version") =>
      identities.map((each) => each[field]).find(Boolean);
    const skillMd = files.find(({ path }) => INSTRUCTIONS_FILE.test(path));
    const whole = texts[skillMd?.path ?? ""] ?? "";
    if (files.length === 0 || !whole.endsWith(skillMd?.body ?? "")) return null;
    return {
      name: first("name") ?? "",
      description: first("description") ?? "",
      version: first("version") ?? "",
      examples: [...new Set(identities.flatMap(({ triggers }) => triggers))],
      parameters: readParameters(files.find(({ path }) => MANIFEST_FILE.test(path))?.values ?? {}),
      instructions: skillMd
        ? { path: skillMd.path, head: whole.slice(0, whole.length - skillMd.body.length), body: skillMd.body }
        : null,
    };
  });
  return form;
}

function readParameters({ parameters, input_schema, inputschema }: JsonObject): FormParameter[] | null {
  if (input_schema || inputschema) return null;
  if (parameters === undefined || parameters === null) return [];
  if (!isObject(parameters) || Array.isArray(parameters.required)) return null;
  const schema = toInputSchema(parameters);
  if (schema === parameters) return null;
  return listParameters(schema).map(({ name, required, schema: { type, format, description } }) => ({
    name,
    required,
    type: format === "file" ? "file" : typeof type === "string" ? type : "",
    description: typeof description === "string" ? description : "",
  }));
}

/** False if both sides state the same field, which a skill can state only once. */
export function canKeepBoth(path: string, { before, first, second }: TextConflict): boolean {
  const isInFrontmatter = before.startsWith("---") && !before.includes("\n---");
  if (!MANIFEST_FILE.test(path) && !(INSTRUCTIONS_FILE.test(path) && isInFrontmatter)) return true;
  const fieldsOf = (side: string) => side.match(/^ *[^\s#:-][^\n:]*:/gm) ?? [];
  return intersection(fieldsOf(first), fieldsOf(second)).length === 0;
}

/** Where a file states a field, if it does. */
function pathIn({ values }: Parsed, field: string): FieldChange["path"] | null {
  if (field in values) return [field];
  const isNested =
    ["version", "triggers"].includes(field) && isObject(values.metadata) && field in values.metadata;
  return isNested ? ["metadata", field] : null;
}

/** The files that the change alters. Null if it can't be made without harm to the rest. */
export function changeForm(texts: SkillTexts, change: FormChange): SkillTexts | null {
  const [, changed] = attempt(() => {
    const edited: SkillTexts = {};
    for (const [file, edit] of editsFor(parse(texts), change))
      edited[file] = editField(file, edited[file] ?? texts[file] ?? "", edit);
    return edited;
  });
  const [before, after] = [readForm(texts), changed && readForm({ ...texts, ...changed })];
  if (!before || !after) return null;
  const others = (["name", "description", "version", "examples", "parameters"] as const).filter(
    (field) => !field.startsWith(change.field),
  );
  return others.every((field) => isEqual(before[field], after[field])) ? changed : null;
}

function editsFor(files: Parsed[], change: FormChange): [file: string, FieldChange][] {
  if (change.field === "parameter") {
    const manifest = files.find(({ path }) => MANIFEST_FILE.test(path));
    return parameterEdits(manifest?.values ?? {}, change).map((edit) => [
      manifest?.path ?? "skill.yaml",
      edit,
    ]);
  }
  const field = change.field === "examples" ? "triggers" : change.field;
  const stating = files.flatMap((file) => {
    const path = pathIn(file, field);
    return path ? [{ file: file.path, path }] : [];
  });
  if (stating.length === 0) {
    const { path: file } = files.at(-1)!;
    // The Agent Skills format allows other fields only under `metadata`.
    const isNested = INSTRUCTIONS_FILE.test(file) && (field === "triggers" || field === "version");
    stating.push({ file, path: isNested ? ["metadata", field] : [field] });
  }
  // Both files' examples count, so only one of them keeps the list.
  const isDropped = change.value.length === 0 && (field === "triggers" || field === "version");
  const valueAt = (at: number) => (isDropped || (field === "triggers" && at > 0) ? undefined : change.value);
  return stating.map(({ file, path }, at) => [file, { path, value: valueAt(at) }]);
}

function parameterEdits(
  manifest: JsonObject,
  { name, value }: FormChange & { field: "parameter" },
): FieldChange[] {
  const written = isObject(manifest.parameters) ? manifest.parameters : {};
  const path: FieldChange["path"] = ["parameters", name];
  if (value === null)
    return [{ path: Object.keys(written).length > 1 ? path : ["parameters"], value: undefined }];
  const { name: renameTo, ...settings } = value;
  // A new parameter, or one that is written as a single word or phrase, is written out in full.
  const { name: _, ...present } = readParameters(manifest)!.find((each) => each.name === name) ?? { name };
  const toWrite = Object.entries(isObject(written[name]) ? settings : { ...present, ...settings });
  const edits: FieldChange[] = isObject(written[name]) ? [] : [{ path, value: {} }];
  for (const [key, setting] of toWrite) edits.push({ path: [...path, key], value: setting || undefined });
  // "type: file" is short for this format, which would otherwise outlast a change of type.
  if (settings.type && isObject(written[name]) && written[name].format === "file")
    edits.push({ path: [...path, "format"], value: undefined });
  return renameTo ? [...edits, { path, renameTo }] : edits;
}
