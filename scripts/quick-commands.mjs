// Writes the program that `skillyard` starts. Loading a few dozen ES modules takes as long as starting Node, so the
// commands that make one short request are also bundled alone, as one CommonJS file.

import fs from "node:fs";

import { build } from "esbuild";

export const LAUNCHER_FILES = ["main.js", "quick.js", "package.json"].map((name) => `dist/cli/${name}`);

const QUICK = ["search", "info", "route", "token"];

const LAUNCHER = `#!/usr/bin/env node
if (${JSON.stringify(QUICK)}.includes(process.argv[2])) require("./quick.js");
else import("./commands.mjs");
`;

/** @type {import("esbuild").Plugin} */
const withoutOtherCommands = {
  name: "without other commands",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\// }, ({ kind, importer, path }) => {
      const isCommand = kind === "dynamic-import" && importer.endsWith("cli/main.ts");
      return isCommand && !QUICK.some((name) => path === `./commands/${name}`) ? { external: true } : null;
    });
  },
};

/** @param {import("esbuild").BuildOptions} options */
export async function buildLauncher(options) {
  await build({
    ...options,
    entryPoints: ["lib/surfaces/cli/main.ts"],
    outfile: "dist/cli/quick.js",
    minify: true,
    plugins: [withoutOtherCommands],
  });
  fs.writeFileSync("dist/cli/main.js", LAUNCHER, { mode: 0o755 });
  fs.writeFileSync("dist/cli/package.json", '{ "type": "commonjs" }\n');
}
