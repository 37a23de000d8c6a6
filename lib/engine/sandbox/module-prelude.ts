// Scripts are often written for Bun, tsx or a newer Node. A module that uses what only those give gets it in a prelude.

import path from "node:path";
import { pathToFileURL } from "node:url";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";

const BUN_MODULE = pathToFileURL(path.join(PACKAGE_ROOT, "dist/sandbox/runtime/bun.mjs")).href;
const IS_MAIN = "import.meta.filename === process.argv[1]";
const REQUIRE = 'process.getBuiltinModule("node:module").createRequire(import.meta.url)';
const SOURCE_FILE = String.raw`import.meta.filename.replace(/(?<=ts)\.mjs$/, "")`;

const META_FIELDS = {
  // Node 20 leaves this undefined, so a script that tests it would succeed without doing anything.
  main: IS_MAIN,
  dir: "import.meta.dirname",
  path: SOURCE_FILE,
};

export function usesOtherMetaFields(code: string): boolean {
  return Object.keys(META_FIELDS).some((name) => code.includes(`import.meta.${name}`));
}

/** The prelude shares the first line, so line numbers stay the same. */
export function withPrelude(code: string): string {
  const declares = (name: string) =>
    new RegExp(
      String.raw`\b(const|let|var|function|import)[\s{][^=;()]{0,200}\b${name}\b|\b${name} ?=[^=]`,
    ).test(code);
  const lacks = (name: string, use = name) => code.includes(use) && !declares(name);
  const statements = [
    ...Object.entries(META_FIELDS).map(
      ([name, value]) => code.includes(`import.meta.${name}`) && `import.meta.${name} ??= ${value};`,
    ),
    lacks("__dirname") && "const __dirname = import.meta.dirname;",
    lacks("__filename") && "const __filename = import.meta.filename;",
    /\brequire[.(]/.test(code) && lacks("require") && `const require = ${REQUIRE};`,
    lacks("module", "require.main") &&
      !declares("require") &&
      `const module = { exports: {} }; require.main = ${IS_MAIN} ? module : undefined;`,
    // Code that asks whether it runs on Bun has a way for Node too.
    lacks("Bun", "Bun.") &&
      !/typeof Bun\b|globalThis\.Bun\b|versions\.bun\b/.test(code) &&
      `import * as Bun from ${JSON.stringify(BUN_MODULE)};`,
  ];
  const prelude = statements.filter(Boolean).join(" ");
  return prelude ? prelude + code.replace(/^#!.*/, "") : code;
}
