// Finds every message that the source defines: the calls of `msg`, `phrase`, `t` and `t.rich`.

import fs from "node:fs";

import { parseSync, Visitor } from "oxc-parser";

/**
 * @typedef {object} Found
 * @property {string} key
 * @property {string} english
 * @property {boolean} hasTags
 * @property {string[] | null} names Of the values that the call passes. Null if they can't be read from the call.
 * @property {string} place
 */

export function listSourceFiles() {
  return ["app", "components", "lib"].flatMap((folder) =>
    fs
      .readdirSync(folder, { recursive: true, encoding: "utf8" })
      .map((file) => `${folder}/${file}`)
      .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|\/(generated|testing|tests)\//.test(file)),
  );
}

/** @param {import("oxc-parser").Argument | undefined} node */
function textOf(node) {
  if (node?.type === "Literal" && typeof node.value === "string") return node.value;
  return node?.type === "TemplateLiteral" && node.expressions.length === 0
    ? node.quasis[0]?.value.cooked
    : null;
}

/** @param {import("oxc-parser").Argument | undefined} node */
function namesOf(node) {
  if (!node) return [];
  if (node.type !== "ObjectExpression") return null;
  const names = node.properties.map((each) =>
    each.type === "Property" && each.key.type === "Identifier" ? each.key.name : null,
  );
  return names.every((name) => name !== null) ? names : null;
}

/**
 * @param {string} file
 * @returns {Found[]}
 */
export function findMessages(file, source = fs.readFileSync(file, "utf8")) {
  /** @type {Found[]} */
  const found = [];
  if (!/\b(msg|phrase|t|rich)\(/.test(source)) return found;
  new Visitor({
    CallExpression({ callee, arguments: args, start }) {
      const name = source.slice(callee.start, callee.end);
      if (!["msg", "phrase", "t", "t.rich"].includes(name)) return;
      const [english, params] = name === "msg" ? args.slice(1) : args;
      const [key, text] = [textOf(args[0]), textOf(english)];
      if (!key || !text) return;
      const place = `${file}:${source.slice(0, start).split("\n").length}`;
      // A phrase may get its values later, from `t`.
      const names = name === "phrase" && !params ? null : namesOf(params);
      found.push({ key, english: text, hasTags: name === "t.rich", names, place });
    },
  }).visit(parseSync(file, source).program);
  return found;
}
