import { findAmbiguity, isAmountName, withoutSeparators } from "@/components/ui/amounts";
import { isFileSchema } from "@/lib/engine/bundle/input/file-inputs";
import type { Parameter } from "@/lib/engine/bundle/manifest/parameters";
import { readTypedNumber } from "@/lib/platform/json/exact-number";
import { isObject, type Json, type JsonObject, objectFrom, stringifyJson } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

/** What is typed into each field of a run's form. An empty field leaves its parameter out. */
export type FieldTexts = Record<string, string>;

export interface FormError {
  field: string;
  message: Message;
}

export type Widget = "choice" | "number" | "text" | "lines" | "json" | "file";

/** No JSON starts with this. */
const FILE_PROBLEM = "!";

/** A file field's text while its file can't be sent. */
export const writeFileProblem = (reason: Message) => FILE_PROBLEM + JSON.stringify(reason);

export function readFileProblem(text: string): Message | null {
  return text.startsWith(FILE_PROBLEM) ? (JSON.parse(text.slice(FILE_PROBLEM.length)) as Message) : null;
}

export function choicesFor(schema: JsonObject): Json[] {
  if (Array.isArray(schema.enum)) return schema.enum;
  return schema.type === "boolean" ? [true, false] : [];
}

export function widgetFor(schema: JsonObject): Widget {
  if (isFileSchema(schema) || isFileSchema(schema.items)) return "file";
  if (choicesFor(schema).length > 0) return "choice";
  if (schema.type === "number" || schema.type === "integer") return "number";
  if (schema.type === "string" || !["type", "$ref", "anyOf", "oneOf", "allOf"].some((key) => key in schema))
    return "text";
  const isPlainList =
    schema.type === "array" && isObject(schema.items) && ["text", "number"].includes(widgetFor(schema.items));
  return isPlainList ? "lines" : "json";
}

/** An invalid number such as "1,234" is sent as text, so that the server reports the error at this field. */
function toValue(schema: JsonObject, text: string): Json {
  switch (widgetFor(schema)) {
    case "text":
      return text;
    case "number":
      return readTypedNumber(text) ?? text;
    case "lines":
      return text
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean)
        .map((line) => toValue(schema.items as JsonObject, line));
    default:
      return parseJson(text);
  }
}

export function toText(schema: JsonObject, value: Json): string {
  const widget = widgetFor(schema);
  if (widget === "lines" && Array.isArray(value))
    return value.map((item) => toText(schema.items as JsonObject, item)).join("\n");
  if (typeof value === "string" && (widget === "text" || widget === "number")) return value;
  return stringifyJson(value, widget === "json" ? 2 : 0);
}

export function readForm(
  parameters: Parameter[],
  typed: FieldTexts,
): { input: JsonObject; errors: FormError[] } {
  const entries: [string, Json][] = [];
  const errors: FormError[] = [];
  for (const { name, schema } of parameters) {
    const text = Object.hasOwn(typed, name) ? typed[name] : "";
    const fileProblem = widgetFor(schema) === "file" && readFileProblem(text ?? "");
    if (fileProblem) {
      errors.push({ field: name, message: fileProblem });
      continue;
    }
    const isAmount = widgetFor(schema) === "number" && isAmountName(name);
    const ambiguity = isAmount && findAmbiguity(text ?? "");
    if (ambiguity) {
      const message = msg(
        "amount_ambiguous",
        "This amount is ambiguous, because the dot could separate thousands or decimals. Enter {thousands} or {decimal}.",
        { thousands: ambiguity.thousands, decimal: ambiguity.decimal },
      );
      errors.push({ field: name, message });
      continue;
    }
    try {
      if (text) entries.push([name, toValue(schema, isAmount ? withoutSeparators(text) : text)]);
    } catch {
      errors.push({ field: name, message: phrase("Must be valid JSON.") });
    }
  }
  return { input: objectFrom(entries), errors };
}

/** The field texts for an input. Null if the form can't hold the input exactly, which must then be edited as JSON. */
export function fillForm(parameters: Parameter[], whole: JsonObject): FieldTexts | null {
  // An empty field means the default value, which is null for pydantic's Optional.
  const nullByDefault = new Set(
    parameters.filter(({ schema }) => schema.default === null).map(({ name }) => name),
  );
  const input = objectFrom(
    Object.entries(whole).filter(([name, value]) => value !== null || !nullByDefault.has(name)),
  );
  const given = parameters.filter(({ name }) => Object.hasOwn(input, name));
  const typed = Object.fromEntries(
    given.map(({ name, schema }) => [name, toText(schema, input[name] ?? null)]),
  );
  const reread = readForm(parameters, typed).input;
  const isOffered = ({ name, schema }: Parameter) =>
    widgetFor(schema) === "file"
      ? [input[name]].flat().every((file) => isObject(file) && typeof file.name === "string")
      : widgetFor(schema) !== "choice" ||
        choicesFor(schema).some((choice) => stringifyJson(choice) === typed[name]);
  const isExact = Object.keys(input).every(
    (name) => stringifyJson(reread[name]) === stringifyJson(input[name]),
  );
  return isExact && given.every(isOffered) ? typed : null;
}

export function readJson(text: string): { input: JsonObject; errors: FormError[] } {
  const refuse = (message: Message) => ({ input: {}, errors: [{ field: "", message }] });
  try {
    const input = parseJson(text.trim() || "{}");
    return isObject(input) ? { input, errors: [] } : refuse(phrase("The input must be a JSON object."));
  } catch (error) {
    return refuse(phrase("The input is not valid JSON: {error}", { error: (error as Error).message }));
  }
}
