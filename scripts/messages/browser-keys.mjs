// The keys of the messages that the console's scripts can use. A browser downloads no others.

import fs from "node:fs";
import path from "node:path";

import { parseSync } from "oxc-parser";

import { findMessages, listSourceFiles } from "./find-messages.mjs";

export function listBrowserKeys() {
  const sources = new Map(listSourceFiles().map((file) => [file, fs.readFileSync(file, "utf8")]));
  const hasDirective = (/** @type {string} */ file, /** @type {string} */ side) =>
    new RegExp(`^"use ${side}";$`, "m").test(sources.get(file) ?? "");
  // A set's iterator also visits what is added meanwhile.
  const reached = new Set([...sources.keys()].filter((file) => hasDirective(file, "client")));
  for (const file of reached)
    for (const { moduleRequest, entries } of parseSync(file, sources.get(file) ?? "").module.staticImports) {
      if (entries.every(({ isType }) => isType)) continue;
      const { value } = moduleRequest;
      const base = value.startsWith("@/") ? value.slice(2) : path.join(path.dirname(file), value);
      const target = [`${base}.ts`, `${base}.tsx`].find((each) => sources.has(each));
      if (target && !hasDirective(target, "server")) reached.add(target);
    }
  return [
    ...new Set([...reached].flatMap((file) => findMessages(file, sources.get(file)).map(({ key }) => key))),
  ];
}
