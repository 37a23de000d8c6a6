// Keep two libraries from taking more time or memory than they need.

import fs from "node:fs";
import path from "node:path";

/**
 * Gives `zod/mini` a copy of its own. It shares its core with the full Zod, so each command would load all of that.
 * @type {import("esbuild").Plugin}
 */
export const separateZodMini = {
  name: "separate zod/mini",
  setup(bundler) {
    const inCopy = (/** @type {string[]} */ ...parts) => ({
      path: path.resolve(...parts),
      namespace: "mini",
      sideEffects: false,
    });
    bundler.onResolve({ filter: /^zod\/mini$/ }, () => inCopy("node_modules/zod/mini/index.js"));
    bundler.onResolve({ filter: /./, namespace: "mini" }, (asked) =>
      inCopy(asked.importer, "..", asked.path),
    );
    bundler.onLoad({ filter: /./, namespace: "mini" }, (asked) => ({
      contents: fs.readFileSync(asked.path),
    }));
  },
};

/**
 * Prisma's query compiler is a module with one long base64 string, which a process would keep twice, as source and as
 * value. It is read from a file instead, when Prisma passes it to `Buffer.from`.
 * @type {import("esbuild").Plugin}
 */
export const queryCompilerAsFile = {
  name: "query compiler as a file",
  setup(bundler) {
    bundler.onLoad({ filter: /query_compiler.*wasm-base64\.mjs$/ }, async (asked) => {
      const { outdir = "" } = bundler.initialOptions;
      fs.mkdirSync(outdir, { recursive: true });
      fs.writeFileSync(path.join(outdir, "query-compiler.wasm"), (await import(asked.path)).wasm, "base64");
      return {
        contents: `import { readFileSync } from "node:fs";
export const wasm = { [Symbol.toPrimitive]: () => readFileSync(new URL("query-compiler.wasm", import.meta.url), "base64") };`,
      };
    });
  },
};
