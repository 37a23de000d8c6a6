// Conditions that fail closed. JMESPath treats a missing or wrongly typed value as false or unequal, so that
// `!(input.amount > `100`)` is true when there is no amount. Here each such value is an error that names it.

import { TreeInterpreter } from "@jmespath-community/jmespath";

import type { Json, JsonObject } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

import { compileCondition } from "./template";
import { TemplateError } from "./template-error";
import { ANY, define, typeOf, withExactNumbers } from "./template-functions";
import { type ExpressionNode, expressionPaths, mapChildNodes } from "./template-paths";

/** The message names a path, and never holds a value. */
export class ConditionError extends TemplateError {}

/** An empty name stands for a value that has no path. */
const named = (name: string) => name || msg("condition_unnamed_value", "A value in the condition");
const typeMismatch = (name: string) =>
  new ConditionError(
    msg("condition_type_mismatch", "{name} is compared with a value of a different type.", {
      name: named(name),
    }),
  );

const MEANT_FOR_NULLS = new Set(["not_null", "type"]);

// The library also finds inherited properties, such as `constructor`.
const isMissing = (value: unknown) => value === null || value === undefined || typeof value === "function";

function present(value: Json, name: string): Json {
  if (isMissing(value))
    throw new ConditionError(msg("condition_value_missing", "{name} is missing.", { name: named(name) }));
  return value;
}

// These names have a space, so that conditions can't call them.
define("strict value", [ANY, ANY], present);
define("strict number", [ANY, ANY], (value: Json, name: string) => {
  if (typeOf(present(value, name)) !== "number")
    throw new ConditionError(msg("condition_not_number", "{name} is not a number.", { name: named(name) }));
  return value;
});
define("strict truth", [ANY, ANY], (value: Json, name: string) => {
  // A list is true unless it is empty. The text "false" would be true as well, so a text is refused.
  if (Array.isArray(value)) return value.length > 0;
  if (typeof present(value, name) !== "boolean")
    throw new ConditionError(
      msg("condition_not_boolean", "{name} is not true or false.", { name: named(name) }),
    );
  return value;
});
define("strict like", [ANY, ANY, ANY], (value: Json, other: Json, name: string) => {
  if (typeOf(value) !== typeOf(other)) throw typeMismatch(name);
  return value;
});
define("strict item", [ANY, ANY, ANY], (value: Json, whole: Json, name: string) => {
  const items = Array.isArray(whole) ? whole : [whole];
  if (items.length > 0 && !items.some((item) => typeOf(item) === typeOf(value))) throw typeMismatch(name);
  return value;
});

/** What a node reads, close to how the condition's author wrote it. Empty for the current item, or a literal. */
function nameOf(node: ExpressionNode): string {
  const dotted = (...names: string[]) => names.filter(Boolean).join(".");
  switch (node.type) {
    case "Field":
      return node.name;
    case "Subexpression":
    case "Pipe":
    case "Projection":
    case "FilterProjection":
      return dotted(nameOf(node.left), nameOf(node.right));
    case "Flatten":
      return `${nameOf(node.child)}[]`;
    case "IndexExpression":
      return `${nameOf(node.left)}[${node.right.type === "Index" ? node.right.value : ":"}]`;
    case "Function":
      return `${node.name}(${node.children.map((child) => nameOf(child) || "…").join(", ")})`;
    default:
      return expressionPaths(node)[0]?.join(".") ?? "";
  }
}

/** `within` names the list whose items the node reads. */
function checked(
  check: string,
  subject: ExpressionNode,
  within: string,
  ...values: ExpressionNode[]
): ExpressionNode {
  const value = [within, nameOf(subject)].filter(Boolean).join(".");
  return { type: "Function", name: `strict ${check}`, children: [...values, { type: "Literal", value }] };
}

type Check = "value" | "number" | "truth";

const checkedAs = (check: Check, node: ExpressionNode, within: string): ExpressionNode =>
  node.type === "ExpressionReference"
    ? strict(node, within)
    : checked(check, node, within, strict(node, within));

const isNullLiteral = (node: ExpressionNode) => node.type === "Literal" && node.value === null;

function strict(node: ExpressionNode, within: string): ExpressionNode {
  const as = (check: Check, child: ExpressionNode) => checkedAs(check, child, within);
  const unchecked = (child: ExpressionNode) => strict(child, within);
  switch (node.type) {
    case "NotExpression":
      return { ...node, child: as("truth", node.child) };
    case "Literal":
      return node;
    case "AndExpression":
    case "OrExpression":
      return { ...node, left: as("truth", node.left), right: as("truth", node.right) };
    case "Arithmetic":
      return { ...node, left: as("number", node.left), right: as("number", node.right) };
    case "Comparator": {
      const { left, right } = node;
      if (node.name !== "EQ" && node.name !== "NE")
        return { ...node, left: as("number", left), right: as("number", right) };
      // Comparing with `null` is how a condition asks whether a value is there.
      if (isNullLiteral(left) || isNullLiteral(right)) return mapChildNodes(node, unchecked);
      const [a, b] = [as("value", left), as("value", right)];
      return {
        ...node,
        left: checked("like", left.type === "Literal" ? right : left, within, a, b),
        right: b,
      };
    }
    case "Function": {
      if (MEANT_FOR_NULLS.has(node.name)) return mapChildNodes(node, unchecked);
      const children = node.children.map((child) => as("value", child));
      if (node.name !== "contains" || children.length !== 2) return { ...node, children };
      const [whole, part] = children as [ExpressionNode, ExpressionNode];
      return { ...node, children: [whole, checked("item", node.children[1]!, within, part, whole)] };
    }
    default:
      return mapChildNodes(node, (child, key) => {
        if (key === "left" || !("left" in node)) return unchecked(child);
        const left = [within, nameOf(node.left)].filter(Boolean).join(".");
        if (!node.type.endsWith("Projection")) return strict(child, left);
        // A projection drops nulls, so a sum over missing values would be 0.
        return checkedAs(key === "condition" ? "truth" : "value", child, `${left.replace(/\[\]$/, "")}[]`);
      });
  }
}

/** Whether a single template is true. Throws wherever the answer would rest on a missing or wrongly typed value. */
export function evaluateStrictCondition(condition: string, scope: JsonObject): boolean {
  const node = withExactNumbers(checkedAs("truth", compileCondition(condition), ""));
  return TreeInterpreter.search(node, scope as never) === true;
}
