// JMESPath silently drops nulls from projections, so a sum over missing values is 0. These checks make that an error.

import type { Json } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

import { TemplateError } from "./template-error";
import { ANY, define } from "./template-functions";
import { type ExpressionNode, mapChildNodes } from "./template-paths";

export class MissingArgument extends TemplateError {}

const MEANT_FOR_NULLS = new Set(["not_null", "type"]);

/** Registers a function that throws on null, and returns a helper that wraps a node in a call to it. */
function defineNullCheck(name: string, createError: () => Error): (node: ExpressionNode) => ExpressionNode {
  define(name, [ANY], (value: Json) => {
    if (value === null) throw createError();
    return value;
  });
  return (node) =>
    node.type === "ExpressionReference" ? node : { type: "Function", name, children: [node] };
}

const asItem = defineNullCheck(
  "present item",
  () =>
    new TemplateError(
      msg(
        "template_item_missing",
        "An item in the list has no value. To skip such items, filter them: rows[?v != `null`].v",
      ),
    ),
);
const asArgument = defineNullCheck(
  "present argument",
  () => new MissingArgument(msg("template_argument_missing", "A function's argument has no value.")),
);

/** Rewrites an expression to throw wherever a null would be dropped. Filter conditions may still test for null. */
export function withNullChecks(node: ExpressionNode): ExpressionNode {
  if (node.type === "Literal") return node;
  const copy = mapChildNodes(node, (child, key) => (key === "condition" ? child : withNullChecks(child)));
  if (copy.type === "Function" && !MEANT_FOR_NULLS.has(copy.name))
    return { ...copy, children: copy.children.map(asArgument) };
  return copy.type.endsWith("Projection") && "right" in copy ? { ...copy, right: asItem(copy.right) } : copy;
}
