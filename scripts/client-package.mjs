// Packs the command line for people who only use a server, which serves it as /skillyard.tgz. The package is the
// command line's own bundle without the parts that need a server or the sandbox, so it has no dependencies.

import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";

import tar from "tar-stream";

import project from "../package.json" with { type: "json" };
import { LAUNCHER_FILES } from "./quick-commands.mjs";

const LEFT_OUT =
  /cli\/commands\/(admin|backup|demo|doctor|serve|test|worker)\.ts$|cli\/local-run\.ts$|\/dry-run\.ts$|@prisma\/client\//;

/** Takes the place of each part that is left out. */
const STUB = `throw Object.assign(
  new Error("This needs the full Skillyard package, which has the server and the sandbox. You have only the client."),
  { code: "SKILLYARD_CLIENT_ONLY" },
);
`;

/**
 * @param {import("esbuild").Metafile["outputs"]} outputs
 * @param {string} destination
 */
export async function packClient(outputs, destination) {
  const { version, license, bin, type, engines } = project;
  // Under its own name, so that npm never replaces a server's package with it.
  const manifest = { name: "skillyard-cli", version, license, bin, type, engines };
  const archive = tar.pack();
  /** @type {(name: string, content: string | Buffer) => void} */
  const add = (name, content) =>
    // A fixed time, so that all servers of one version serve the same bytes.
    void archive.entry({ name: `package/${name}`, mtime: new Date(0) }, content);
  add("package.json", JSON.stringify(manifest, null, 2));
  add("LICENSE", fs.readFileSync("LICENSE"));

  for (const file of [...LAUNCHER_FILES, "dist/lexicon/english.txt", "dist/lexicon/glosses.txt"])
    add(file, fs.readFileSync(file));

  const files = new Set(["dist/cli/commands.mjs"]);
  for (const file of files) {
    const output = outputs[file];
    if (!output) continue;
    const isLeftOut = LEFT_OUT.test(output.entryPoint ?? "");
    add(file, isLeftOut ? STUB : fs.readFileSync(file));
    if (!isLeftOut) for (const imported of output.imports) files.add(imported.path);
  }
  archive.finalize();
  fs.mkdirSync(path.dirname(destination), { recursive: true });
  await pipeline(archive, createGzip(), fs.createWriteStream(destination));
}
