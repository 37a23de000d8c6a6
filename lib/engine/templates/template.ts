import { compile, TreeInterpreter } from "@jmespath-community/jmespath";

import { messageOf } from "@/lib/platform/errors/errors";
import { isObject, type Json, type JsonObject, objectFrom } from "@/lib/platform/json/json";
import { type Message, msg, sentences } from "@/lib/platform/messages/message";

import { TemplateError } from "./template-error";
import { protectLiteral, toText, withExactNumbers } from "./template-functions";
import { withWholeNegations } from "./template-negation";
import { MissingArgument, withNullChecks } from "./template-null-checks";
import { type ExpressionNode, expressionPaths } from "./template-paths";

const PLACEHOLDER = /\{\{((?:(?!\{\{).)*?)\}\}/gs;

/**
 * A quoted text, an index, a slice or a step's id, or else a number. A minus is its sign unless a value comes before it.
 * A number after a single `=` is left out, so that this mistake stays a syntax error.
 */
const PLAIN_NUMBER =
  /(["'`])(?:\\.|(?!\1)[^\\])*\1|\[[\s\d:-]*\]|(?<![.\w])steps\.[\p{L}\p{N}_-]+|((?:(?<=(?:^|[-+*/%<>=(,[|&:?])\s*)-)?(?<![.$\p{L}\p{N}_]|[^=!<>]=\s*-?)(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?![.\p{L}\p{N}_]))/gu;

/** Adds the backticks that JMESPath needs around a number. `{{1}}` is another language's placeholder, and stays invalid. */
function withNumberLiterals(expression: string): string {
  if (/^[\s\d.-]*$/.test(expression)) return expression;
  return expression.replace(PLAIN_NUMBER, (token, _quote, number?: string) =>
    number ? `\`${number}\`` : token,
  );
}

/** Adds the quotes that JMESPath needs around names such as 主题 or clean-csv, and that authors leave out. */
function toJmesPath(expression: string): string {
  return withNumberLiterals(expression)
    .trim()
    .replace(
      /(["'`])(?:\\.|(?!\1)[^\\])*\1|(?<=(?<![.\w])steps\.)([\p{L}\p{N}_-]+)|[\p{L}\p{N}_]+/gu,
      (token, quote?: string, step?: string) => {
        if (quote === "`") return protectLiteral(token);
        return !step && (quote || /^\w+$/.test(token)) ? token : `"${token}"`;
      },
    );
}

const parse = (expression: string) => withWholeNegations(compile(toJmesPath(expression)));

/** The names in placeholders that are only a name, or `input.` and a name. */
export function placeholderNames(template: string): string[] {
  return Array.from(
    template.matchAll(/\{\{\s*(?:input\.)?([\p{L}_][\p{L}\p{N}_]*)\s*\}\}/gu),
    ([, name]) => name!,
  ).filter((name) => name !== "input");
}

/** Called when a placeholder yields null. `isWhole` is true if it was the whole text. Passing it turns on the null checks. */
type OnNull = (placeholder: string, isWhole: boolean) => void;

function search(node: ExpressionNode, scope: JsonObject): unknown {
  return TreeInterpreter.search(withExactNumbers(node), scope as never);
}

function evaluate(expression: string, scope: JsonObject, onNull?: OnNull): Json {
  const node = parse(expression);
  try {
    const value = search(onNull ? withNullChecks(node) : node, scope);
    // The library also finds inherited properties, such as `constructor`.
    return typeof value === "function" ? null : (value as Json);
  } catch (error) {
    if (error instanceof MissingArgument) onNull?.(`{{ ${expression.trim()} }}`, false);
    throw error;
  }
}

/** Fills each `{{ JMESPath }}` from `scope`. What is filled in is never read as a template itself. */
export function renderText(template: string, scope: JsonObject, onNull?: OnNull): string {
  return template.replace(PLACEHOLDER, (placeholder, expression: string) => {
    const value = evaluate(expression, scope, onNull);
    if (value !== null) return toText(value);
    onNull?.(placeholder, false);
    return "";
  });
}

export function isSingleTemplate(text: unknown): text is string {
  return typeof text === "string" && text.match(PLACEHOLDER)?.[0] === text.trim();
}

const expressionOf = (template: string) => template.trim().slice(2, -2);

export function compileCondition(condition: string): ExpressionNode {
  return parse(expressionOf(condition));
}

/** As `renderText`, except that a text that is one template keeps its value's type. */
export function renderString(template: string, scope: JsonObject, onNull?: OnNull): Json {
  if (!isSingleTemplate(template)) return renderText(template, scope, onNull);
  const value = evaluate(expressionOf(template), scope, onNull);
  if (value === null) onNull?.(template.trim(), true);
  return value;
}

/** Whether a single template is true by JMESPath's rules. Comparing a missing value throws instead of being false. */
export function evaluateCondition(condition: string, scope: JsonObject): boolean {
  const isNull = (node: ExpressionNode) => search(node, scope) === null;
  // Only a step's value counts as missing. An optional parameter or a state key may be absent, and is then just unequal.
  const isMissingStepValue = (side: ExpressionNode, other: ExpressionNode) =>
    isNull(side) &&
    !(other.type === "Literal" && isNull(other)) &&
    expressionPaths(side).some(([root]) => root === "steps");
  function isTrue(node: ExpressionNode): boolean {
    if (node.type === "AndExpression") return isTrue(node.left) && isTrue(node.right);
    if (node.type === "OrExpression") return isTrue(node.left) || isTrue(node.right);
    if (node.type === "NotExpression") return !isTrue(node.child);
    if (
      node.type === "Comparator" &&
      (isNull(node) || isMissingStepValue(node.left, node.right) || isMissingStepValue(node.right, node.left))
    )
      throw new TemplateError(
        msg(
          "template_comparison_invalid",
          "{condition} compares a value that is missing or is not a number.",
          { condition: condition.trim() },
        ),
      );
    return !search({ type: "NotExpression", child: node }, scope);
  }
  return isTrue(withNullChecks(compileCondition(condition)));
}

/** The paths from the top of the scope that a text's templates read, such as [steps, clean, data]. */
export function templatePaths(template: string): string[][] {
  return Array.from(template.matchAll(PLACEHOLDER), ([, expression]) =>
    expressionPaths(parse(expression!)),
  ).flat();
}

export function hasUnclosedTemplate(text: string): boolean {
  return /\{\{\s*(input|steps|state)\b/.test(text.replace(PLACEHOLDER, ""));
}

export const LITERALS_HINT = msg(
  "template_literals_hint",
  "Put text in single quotes, and put true, false and null in backticks, as in `true`.",
);

export function templateProblem(template: string): Message | null {
  for (const [placeholder, expression = ""] of template.matchAll(PLACEHOLDER)) {
    try {
      parse(expression);
    } catch (error) {
      return sentences(
        msg("template_invalid", "{template} is not valid JMESPath ({detail}).", {
          template: placeholder,
          detail: messageOf(error),
        }),
        /[<>=]/.test(expression) && LITERALS_HINT,
      );
    }
  }
  return null;
}

/** Renders every template in a JSON value. A single template keeps its value's type, and its field is omitted if null. */
export function renderValue(template: Json, scope: JsonObject): Json {
  if (Array.isArray(template)) return template.map((item) => renderValue(item, scope));
  if (isObject(template)) {
    const fields = Object.entries(template).map(
      ([name, value]) => [name, renderValue(value, scope)] as const,
    );
    return objectFrom(fields.filter(([name, value]) => value !== null || template[name] === null));
  }
  return typeof template === "string" ? renderString(template, scope) : template;
}

/** Every text in a JSON value, however deep. */
export function stringsIn(value: Json): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(stringsIn);
  return typeof value === "string" ? [value] : [];
}
