// Node 20 can't run TypeScript, so each file gets a JavaScript copy with the same line numbers.

import path from "node:path";

import { transform } from "sucrase";

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { messageOf } from "@/lib/platform/errors/errors";
import { decodeText } from "@/lib/platform/text/text";

import type { SandboxFile } from "./artifacts";
import { usesOtherMetaFields, withPrelude } from "./module-prelude";

const TYPESCRIPT = /(?<!\.d)\.m?ts$/i;
const RELATIVE_IMPORT = /(?<=(?:\bfrom|\bimport\(?)\s{0,9}["'])\.\.?\/[^"'\n]*(?=["'])/g;
/** As in `process.argv[1].endsWith("main.ts")`, which must not see the copy's name. */
const OWN_NAME_TEST = /\bprocess\.argv\[1\](?=\??\.endsWith\()/g;
const NAMES_MODULE = /\w\.m?[jt]s\b/;

const textOf = ({ bytes }: SandboxFile) => decodeText(bytes) ?? "";

/** The file that Node is given for an entrypoint. */
export function runnableName(file: string): string {
  return TYPESCRIPT.test(file) ? `${file}.mjs` : file;
}

/** The skill's files, ready for Node. A script in another language gets that only if it names JavaScript or TypeScript. */
export function prepareForNode(files: SandboxFile[], entrypoint: string): SandboxFile[] {
  const startsNode = (file: SandboxFile) => file.path === entrypoint && NAMES_MODULE.test(textOf(file));
  if (languageOf(entrypoint) !== "javascript" && !files.some(startsNode)) return files;
  return [...files.map(withMetaFields), ...transpileTypeScript(files)];
}

function withMetaFields(file: SandboxFile): SandboxFile {
  if (!/\.m?js$/i.test(file.path)) return file;
  const code = textOf(file);
  // A CommonJS file may have the same words in a string.
  const isModule = /\.mjs$/i.test(file.path) || !/\brequire\(|\bmodule\.exports\b/.test(code);
  if (!usesOtherMetaFields(code) || !isModule) return file;
  // The `#!` line stays, since a shell may start this file.
  const shebang = /^#!.*\n/.exec(code)?.[0] ?? "";
  return { ...file, bytes: Buffer.from(shebang + withPrelude(code.slice(shebang.length))) };
}

function transpileTypeScript(files: SandboxFile[]): SandboxFile[] {
  const sources = files.filter((file) => TYPESCRIPT.test(file.path));
  const paths = new Set(sources.map((file) => file.path));
  return sources.map((file) => {
    // TypeScript lets an import name "./a.ts" as that, "./a.js", "./a" or, for an index, as its folder.
    const redirect = (specifier: string) => {
      const spellings = [
        specifier,
        specifier.replace(/js$/, "ts"),
        `${specifier}.ts`,
        `${specifier}/index.ts`,
      ];
      const found = spellings.find((each) => paths.has(path.posix.join(path.posix.dirname(file.path), each)));
      return found ? runnableName(found) : specifier;
    };
    return {
      path: runnableName(file.path),
      executable: false,
      bytes: Buffer.from(
        withPrelude(stripTypes(file))
          .replace(RELATIVE_IMPORT, redirect)
          .replace(OWN_NAME_TEST, (name) => `${name}?.slice(0, -".mjs".length)`),
      ),
    };
  });
}

/** A file that doesn't parse fails the run only if it is loaded. */
function stripTypes({ path: name, bytes }: SandboxFile): string {
  try {
    return transform(decodeText(bytes) ?? "throw new SyntaxError('It is not UTF-8')", {
      transforms: ["typescript"],
      disableESTransforms: true,
    }).code;
  } catch (error) {
    return `throw new SyntaxError(${JSON.stringify(`${name}: ${messageOf(error)}`)});`;
  }
}
