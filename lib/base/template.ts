import { compile, search } from "@jmespath-community/jmespath";

import { messageOf } from "./errors";
import { isObject, type Json, type JsonObject } from "./json";

const PLACEHOLDER = /\{\{((?:(?!\{\{).)*?)\}\}/gs;

/** JMESPath wants quotation marks around a name such as 主题, and nobody thinks to write them. */
function toJmesPath(expression: string): string {
  return expression
    .trim()
    .replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1|[\p{L}\p{N}_]+/gu, (token, quote?: string) =>
      quote || /^\w+$/.test(token) ? token : `"${token}"`,
    );
}

/** The names in placeholders that are only a name, or `input.` and a name. */
export function namesIn(template: string): string[] {
  return Array.from(
    template.matchAll(/\{\{\s*(?:input\.)?([\p{L}_][\p{L}\p{N}_]*)\s*\}\}/gu),
    ([, name]) => name!,
  ).filter((name) => name !== "input");
}

/** Fills each `{{ JMESPath }}` from `scope`. What is filled in is never read as a template itself. */
export function renderText(template: string, scope: JsonObject): string {
  return template.replace(PLACEHOLDER, (_, expression: string) => {
    const value = search(scope, toJmesPath(expression)) as Json;
    if (value === null) return "";
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

export function templateProblem(template: string): string | null {
  for (const [placeholder, expression = ""] of template.matchAll(PLACEHOLDER)) {
    try {
      compile(toJmesPath(expression));
    } catch (error) {
      return `${placeholder} is not valid JMESPath (${messageOf(error)})`;
    }
  }
  return null;
}

/** Fills every template in a JSON value. A text that is one template keeps its value's type, and a field that so comes to null is left out. */
export function renderValue(template: Json, scope: JsonObject): Json {
  if (Array.isArray(template)) return template.map((item) => renderValue(item, scope));
  if (isObject(template)) {
    const fields = Object.entries(template).map(
      ([name, value]) => [name, renderValue(value, scope)] as const,
    );
    return Object.fromEntries(fields.filter(([name, value]) => value !== null || template[name] === null));
  }
  if (typeof template !== "string") return template;
  const [first] = template.matchAll(PLACEHOLDER);
  return first?.[0] === template.trim()
    ? (search(scope, toJmesPath(first[1]!)) as Json)
    : renderText(template, scope);
}

/** Every text in a JSON value, however deep. */
export function templatesIn(value: Json): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(templatesIn);
  return typeof value === "string" ? [value] : [];
}
