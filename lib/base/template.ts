import { compile, search, TreeInterpreter } from "@jmespath-community/jmespath";

import { messageOf } from "./errors";
import { isObject, type Json, type JsonObject } from "./json";

const PLACEHOLDER = /\{\{((?:(?!\{\{).)*?)\}\}/gs;

/** JMESPath wants quotation marks around a name such as 主题 or a step such as clean-csv, and nobody thinks to write them. */
function toJmesPath(expression: string): string {
  return expression
    .trim()
    .replace(
      /(["'`])(?:\\.|(?!\1)[^\\])*\1|(?<=(?<![.\w])steps\.)([\p{L}\p{N}_-]+)|[\p{L}\p{N}_]+/gu,
      (token, quote?: string, step?: string) =>
        !step && (quote || /^\w+$/.test(token)) ? token : `"${token}"`,
    );
}

/** The names in placeholders that are only a name, or `input.` and a name. */
export function namesIn(template: string): string[] {
  return Array.from(
    template.matchAll(/\{\{\s*(?:input\.)?([\p{L}_][\p{L}\p{N}_]*)\s*\}\}/gu),
    ([, name]) => name!,
  ).filter((name) => name !== "input");
}

/** Hears of a template that yields null, and whether that was the whole text. */
type OnNull = (placeholder: string, isWhole: boolean) => void;

function evaluate(expression: string, scope: JsonObject): Json {
  const value: unknown = search(scope, toJmesPath(expression));
  // The library finds what every object inherits, such as `constructor`.
  return typeof value === "function" ? null : (value as Json);
}

/** Fills each `{{ JMESPath }}` from `scope`. What is filled in is never read as a template itself. */
export function renderText(template: string, scope: JsonObject, onNull?: OnNull): string {
  return template.replace(PLACEHOLDER, (placeholder, expression: string) => {
    const value = evaluate(expression, scope);
    if (value !== null) return typeof value === "string" ? value : JSON.stringify(value);
    onNull?.(placeholder, false);
    return "";
  });
}

export function isOneTemplate(text: unknown): text is string {
  return typeof text === "string" && text.match(PLACEHOLDER)?.[0] === text.trim();
}

const expressionOf = (template: string) => template.trim().slice(2, -2);

/** As `renderText`, except that a text that is one template keeps its value's type. */
export function renderString(template: string, scope: JsonObject, onNull?: OnNull): Json {
  if (!isOneTemplate(template)) return renderText(template, scope, onNull);
  const value = evaluate(expressionOf(template), scope);
  if (value === null) onNull?.(template.trim(), true);
  return value;
}

type Node = ReturnType<typeof compile>;

/** Whether one template's value is true by JMESPath's rules. To ask if what is no number is more or less is an error, not a no. */
export function holds(condition: string, scope: JsonObject): boolean {
  function isTrue(node: Node): boolean {
    if (node.type === "AndExpression") return isTrue(node.left) && isTrue(node.right);
    if (node.type === "OrExpression") return isTrue(node.left) || isTrue(node.right);
    if (node.type === "NotExpression") return !isTrue(node.child);
    if (node.type === "Comparator" && TreeInterpreter.search(node, scope) === null)
      throw new Error(`${condition.trim()} compares something that is missing, or is no number`);
    return !TreeInterpreter.search({ type: "NotExpression", child: node }, scope);
  }
  return isTrue(compile(toJmesPath(expressionOf(condition))));
}

/** The paths from the top of the scope that a text's templates read, such as [steps, clean, data]. */
export function pathsIn(template: string): string[][] {
  const plainPath = (node: Node): string[] | null => {
    if (node.type === "Field") return [node.name];
    const left = node.type === "Subexpression" && plainPath(node.left);
    if (!left) return null;
    const right = plainPath(node.right);
    return right && [...left, ...right];
  };
  /** `a.b[0]` is `a`, and then `b[0]`. */
  const firstField = (node: Node): string[] => {
    if (node.type === "Field") return [node.name];
    if (node.type === "Flatten") return firstField(node.child);
    return "left" in node ? firstField(node.left) : [];
  };
  function pathsOf(node: Node): string[][] {
    const path = plainPath(node);
    if (path) return [path];
    if (node.type === "Literal" || node.type === "ExpressionReference") return [];
    const left = node.type === "Subexpression" && plainPath(node.left);
    if (left) return [[...left, ...firstField(node.right)]];
    // Their other parts read the left one's value, and not the scope.
    if (/^(Subexpression|IndexExpression|Pipe)$|Projection$/.test(node.type) && "left" in node)
      return pathsOf(node.left);
    return Object.values(node)
      .flat()
      .flatMap((child: unknown) => (isObject(child) ? pathsOf(child as unknown as Node) : []));
  }
  return Array.from(template.matchAll(PLACEHOLDER), ([, expression]) =>
    pathsOf(compile(toJmesPath(expression!))),
  ).flat();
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
  return typeof template === "string" ? renderString(template, scope) : template;
}

/** Every text in a JSON value, however deep. */
export function templatesIn(value: Json): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(templatesIn);
  return typeof value === "string" ? [value] : [];
}
