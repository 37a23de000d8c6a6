// An oxlint rule: text for people goes through `t`, and is never written straight into a component.

/** Props that are shown to people, so that even one lower-case word in them is text. */
const SHOWN = /^(alt|aria-label|description|hint|label|lead|placeholder|submit|title|trigger)$/;
/** Their content is code, which reads the same in every language. */
const CODE_ELEMENTS = /^(code|kbd|pre|samp|Code)$/;
const TRANSLATING = /^(t|t\.rich|msg|phrase)$/;
/** Their texts are for the browser or for a programmer. */
const TECHNICAL_PROPS = /^(\w*[cC]lassName|d|rel|accept|autoComplete|viewBox|aria-keyshortcuts|key|code)$/;
const TECHNICAL_CALLS =
  /^(clsx|Error|RegExp|.*\.(querySelector|querySelectorAll|closest|matches|matchMedia))$/;
/** Names that no language translates. */
const NAMES =
  /\b(Skillyard|Claude Code|Codex|Cursor|OpenAI|OpenAPI|Postgres|MySQL|MariaDB|Slack|Python|JavaScript|TypeScript|Node\.js|Markdown|Git|JSON Lines|[A-Z][A-Z_\d]+)\b/g;

/** A capitalized word at the start, or two plain words in a row. Class names have hyphens, and ids have no spaces. */
function looksLikeText(/** @type {string} */ text) {
  const isClassList =
    text.split(/\s+/).some((word) => /^[a-z:]+-[\w[(]/.test(word)) && !/[A-Z]|[.,] /.test(text);
  return !isClassList && /^\W*[A-Z][a-z]+(\W|$)|(^|\s)[a-z]{2,} [a-z]{2,}|\p{Script=Han}/u.test(text);
}

/** @typedef {any} Node oxlint publishes no types for the nodes that it passes. */

/** @param {Node} node @param {(node: Node) => string} sourceOf */
function isExempt(node, sourceOf) {
  const { parent } = node;
  if (/^(Import|Export|TS[^AS]|ExpressionStatement|SwitchCase)/.test(parent.type) || parent.key === node)
    return true;
  if (parent.type === "BinaryExpression" && /^[!=]==$/.test(parent.operator)) return true;
  if (parent.type === "CallExpression" && TRANSLATING.test(sourceOf(parent.callee)))
    return !node.expressions?.length;
  for (let above = parent; above; above = above.parent) {
    if (above.type === "JSXAttribute") return TECHNICAL_PROPS.test(sourceOf(above.name));
    if (above.type === "JSXElement") return CODE_ELEMENTS.test(sourceOf(above.openingElement.name));
    if (above.callee && TECHNICAL_CALLS.test(sourceOf(above.callee))) return true;
  }
  return false;
}

/**
 * Whether the value goes to the page as it is: as a child, or in a prop that is shown.
 * @returns {boolean}
 */
function isShown(/** @type {Node} */ node) {
  const { parent } = node;
  if (parent.type === "JSXAttribute") return SHOWN.test(parent.name.name);
  if (parent.type === "JSXElement" || parent.type === "JSXFragment") return true;
  const passesOn = /^(JSXExpressionContainer|ConditionalExpression|LogicalExpression)$/.test(parent.type);
  return passesOn && parent.test !== node && isShown(parent);
}

export const noInlineText = {
  /** @param {{ sourceCode: { getText: (node: Node) => string }, report: (problem: { node: Node, message: string }) => void }} context */
  create(context) {
    const check = (/** @type {Node} */ node, /** @type {unknown} */ value) => {
      if (typeof value !== "string") return;
      const text = value.replace(NAMES, "");
      // A placeholder may be an example of what to type, such as an address or a slug.
      const isExample = /^\S*[/@._:-]\S+$/.test(value.trim());
      const isText = isShown(node) ? /\p{L}{2}/u.test(text) && !isExample : looksLikeText(text);
      if (isText && !isExempt(node, (each) => context.sourceCode.getText(each)))
        context.report({ node, message: "Pass this text to t(), so that it can be translated." });
    };
    return {
      JSXText: (/** @type {Node} */ node) => check(node, node.value),
      Literal: (/** @type {Node} */ node) => check(node, node.value),
      TemplateLiteral: (/** @type {Node} */ node) =>
        check(node, node.quasis.map((/** @type {Node} */ part) => part.value.cooked).join("0")),
    };
  },
};
