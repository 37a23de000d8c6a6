// Forgives what a model or a person gets slightly wrong in a run's input, where only one thing can be meant.
import { invalidInput } from "@/lib/base/errors";
import { isObject, type Json, type JsonObject, jsonSize } from "@/lib/base/json";
import { LIMITS, tooLarge } from "@/lib/base/limits";

import { type FileReference, isFileSchema, mapFiles } from "./file-inputs";
import { receiveFiles } from "./receive-files";
import { validateAgainst } from "./schema";

const MAX_ADJUSTMENTS = 100;
const FLAGS = new Map(
  Object.entries({ true: true, yes: true, 是: true, false: false, no: false, 否: false }),
);

/** How the final input differs from what was sent. A null for an optional field is `omitted`. */
export interface Adjustment {
  field: string;
  change: "converted" | "default" | "omitted";
  /** What was sent, where it was converted. */
  from?: Json;
}

export interface PreparedInput {
  input: JsonObject;
  adjustments: Adjustment[];
  /** The bytes of the files that were sent, by hash. */
  contents: Map<string, Uint8Array>;
}

/** The final input, converted, checked, and with its defaults. It throws a refusal that names each field at fault. */
export function prepareInput(schema: JsonObject, sent: JsonObject): PreparedInput {
  const { input: given, contents } = receiveFiles(schema, sent);
  if (jsonSize(given) > LIMITS.runInputBytes) throw tooLarge("The input", LIMITS.runInputBytes);
  const adjustments: Adjustment[] = [];
  const note = (path: string[], adjustment: Omit<Adjustment, "field">) => {
    if (adjustments.length < MAX_ADJUSTMENTS) adjustments.push({ field: path.join("."), ...adjustment });
  };

  function adjust(spec: Json | undefined, value: Json, path: string[]): Json {
    if (!isObject(spec) || value === null || isFileSchema(spec)) return value;
    if (Array.isArray(value))
      return value.map((item, index) =>
        adjust(spec.prefixItems ? undefined : spec.items, item, [...path, String(index)]),
      );
    if (isObject(value)) return adjustFields(spec, value, path);
    const converted = convert(spec, value);
    if (converted !== value) note(path, { change: "converted", from: value });
    return converted;
  }

  function adjustFields({ properties, required }: JsonObject, value: JsonObject, path: string[]): JsonObject {
    const specs = new Map(Object.entries(isObject(properties) ? properties : {}));
    const fields = new Map<string, Json>();
    for (const [name, field] of Object.entries(value)) {
      const isOptional = !(Array.isArray(required) && required.includes(name));
      if (field === null && isOptional && refusesNull(specs.get(name)))
        note([...path, name], { change: "omitted" });
      else fields.set(name, adjust(specs.get(name), field, [...path, name]));
    }
    for (const [name, spec] of specs)
      if (!fields.has(name) && isObject(spec) && "default" in spec)
        note([...path, name], { change: "default" });
    return Object.fromEntries(fields);
  }

  // The schema speaks of paths, so it is those that are checked. Checking also fills in the defaults, on this copy.
  const files = new Map<string, Json>();
  const checked = mapFiles(schema, adjustFields(schema, structuredClone(given), []), (file, field) => {
    files.set(field, file);
    return (file as FileReference).name;
  });
  const errors = validateAgainst(schema, checked);
  const input = mapFiles(schema, checked, (_, field) => {
    if (!files.has(field)) errors.push({ field, message: "is a file, which can have no default" });
    return files.get(field) ?? null;
  }) as JsonObject;
  if (errors.length > 0) throw invalidInput(errors);
  return { input, adjustments, contents };
}

function refusesNull(spec: Json | undefined): boolean {
  if (!isObject(spec) || spec.nullable === true) return false;
  return Array.isArray(spec.enum)
    ? !spec.enum.includes(null)
    : "type" in spec && ![spec.type].flat().includes("null");
}

const fold = (text: string) => text.normalize("NFKC").trim().toLowerCase();

function convert(spec: JsonObject, value: string | number | boolean): Json {
  if (Array.isArray(spec.enum))
    return spec.enum.includes(value) ? value : (choose(spec.enum, spec.aliases, String(value)) ?? value);
  const types = [spec.type].flat();
  // Only a whole number, since 1.10 has already lost its last digit.
  if (typeof value === "number")
    return spec.type === "string" && Number.isSafeInteger(value) ? String(value) : value;
  if (typeof value !== "string") return value;
  // Free text keeps its full-width characters. A date or an address has none.
  if (types.includes("string"))
    return /^(date|date-time|time|email|uuid|ipv4)$/.test(spec.format as string)
      ? value.normalize("NFKC").trim()
      : value;

  const plain = fold(value);
  // Up to 15 digits, which a number holds exactly. "1,234" and "1.234,5" are never guessed at.
  const isNumber = /^[+-]?\d+(\.\d+)?$/.test(plain) && plain.replace(/\D/g, "").length <= 15;
  if (
    isNumber &&
    (types.includes("number") || (types.includes("integer") && Number.isInteger(Number(plain))))
  )
    return Number(plain);
  return types.includes("boolean") ? (FLAGS.get(plain) ?? value) : value;
}

/** The one choice that a text means, by an alias or by its spelling in any case and width. */
function choose(choices: Json[], aliases: Json | undefined, text: string): Json | undefined {
  const spellings = choices.flatMap((choice) =>
    typeof choice === "object" ? [] : [[String(choice), choice] as const],
  );
  const names = [...spellings, ...Object.entries(isObject(aliases) ? aliases : {})];
  const exact = names.find(([name]) => name === text);
  const meant = new Set(
    (exact ? [exact] : names.filter(([name]) => fold(name) === fold(text))).map(([, choice]) => choice),
  );
  return meant.size === 1 ? [...meant][0] : undefined;
}
