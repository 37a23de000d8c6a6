// Builds dist/, which is all that an installed package runs. Each part is skipped while its sources are unchanged.

import fs from "node:fs";
import path from "node:path";

import { build } from "esbuild";

import { queryCompilerAsFile, separateZodMini } from "./bundler-plugins.mjs";
import { packClient } from "./client-package.mjs";
import { buildLexicon } from "./lexicon.mjs";
import { listBrowserKeys } from "./messages/browser-keys.mjs";
import { buildLauncher } from "./quick-commands.mjs";
import { run, whenChanged } from "./shell.mjs";

const EVERYWHERE = ["package.json", "package-lock.json", "tsconfig.json", "scripts/build.mjs", "lib"];

const COMMONJS_GLOBALS = {
  js: `import { createRequire as toRequire } from "node:module";
const require = toRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`,
};

function generateClient() {
  // `generate` needs no schema engine, but downloads one unless it is pointed at a file.
  run("prisma generate", { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath });
}

async function buildPrograms() {
  const shared = /** @type {const} */ ({
    bundle: true,
    platform: "node",
    target: "node20.19",
    logLevel: "warning",
    // Its main file loads its parts in a way that no bundler can follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  });
  for (const folder of ["dist/cli", "dist/embedding", "dist/sandbox"])
    fs.rmSync(folder, { recursive: true, force: true });
  const { metafile } = await build({
    ...shared,
    entryPoints: {
      commands: "lib/surfaces/cli/main.ts",
      "web-server": "lib/surfaces/server/main.ts",
      thread: "lib/engine/thread/main.ts",
    },
    outdir: "dist/cli",
    outExtension: { ".js": ".mjs" },
    format: "esm",
    splitting: true,
    metafile: true,
    // Node reads all of it at each start, and keeps it in memory. Names stay, for profiles.
    minifyWhitespace: true,
    minifySyntax: true,
    plugins: [separateZodMini, queryCompilerAsFile],
    // An optional part of pg that is never loaded.
    external: ["pg-native"],
    banner: COMMONJS_GLOBALS,
  });
  await buildLauncher(shared);
  await packClient(metafile.outputs, "dist/cli/client.tgz");
  await build({
    ...shared,
    entryPoints: ["lib/engine/embedding/thread.ts"],
    outfile: "dist/embedding/thread.mjs",
    format: "esm",
    banner: COMMONJS_GLOBALS,
  });
  await build({
    ...shared,
    entryPoints: ["lib/engine/sandbox/jail/jail.ts"],
    outfile: "dist/sandbox/jail.cjs",
    external: ["koffi"],
  });

  const [source, runtime] = ["lib/engine/sandbox/runtime", "dist/sandbox/runtime"];
  await build({
    ...shared,
    entryPoints: [`${source}/preload.ts`, `${source}/private-tmp.ts`, `${source}/guard-workspace.ts`],
    outdir: runtime,
    outExtension: { ".js": ".cjs" },
  });
  await build({
    ...shared,
    entryPoints: [`${source}/run-skill.ts`, `${source}/bun.ts`],
    outdir: runtime,
    outExtension: { ".js": ".mjs" },
    format: "esm",
  });
  fs.cpSync(source, runtime, { recursive: true, filter: (file) => !/\.ts$|__pycache__/.test(file) });
}

function buildConsole() {
  console.error("Building the console…");
  run("next build", { NODE_ENV: "production", SKILLYARD_PACKAGE_ROOT: process.cwd() });
  fs.rmSync("dist/web", { recursive: true, force: true });
  // Next.js takes a path that is built at run time as a pattern, and adds every file of ours that fits it.
  for (const name of [".next", "node_modules", "package.json"])
    copyThroughLinks(`.next/standalone/${name}`, `dist/web/${name}`);
  copyThroughLinks(".next/static", "dist/web/.next/static");
}

/**
 * `npm pack` drops links. Images are never resized, so sharp is left out, and no `.env` may ship.
 * @param {string} from
 * @param {string} to
 */
function copyThroughLinks(from, to) {
  if (/^(sharp|@img|\.env.*)$/.test(path.basename(from)) || !fs.existsSync(from)) return;
  if (!fs.statSync(from).isDirectory()) return fs.copyFileSync(from, to);
  fs.mkdirSync(to, { recursive: true });
  for (const name of fs.readdirSync(from)) copyThroughLinks(path.join(from, name), path.join(to, name));
}

await whenChanged(
  "lib/platform/database/generated/.built",
  ["prisma/schema.prisma", "package-lock.json"],
  generateClient,
);
await whenChanged("dist/lexicon/.built", ["scripts/lexicon.mjs", "package-lock.json"], buildLexicon);
await whenChanged("dist/cli/.built", [...EVERYWHERE, "scripts"], buildPrograms);
await whenChanged("dist/messages/.built", [...EVERYWHERE, "app", "components"], () => {
  fs.mkdirSync("dist/messages", { recursive: true });
  fs.writeFileSync("dist/messages/browser-keys.json", JSON.stringify(listBrowserKeys()));
});
if (!process.argv.includes("--no-web")) {
  const web = ["app", "components", "next.config.ts", "postcss.config.json", "proxy.ts"];
  await whenChanged("dist/web/.built", [...EVERYWHERE, ...web], buildConsole);
}
