// Gives a script that names /tmp a private one: tmp/ in its working folder. The machine's /tmp stays closed.
//
// Mounting a folder there would need a namespace. So paths are redirected instead: in arguments and shell scripts here,
// and in the file functions of Python and Node by the runtime.

import fs from "node:fs/promises";
import path from "node:path";

import { uniq } from "es-toolkit";

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { listFolder } from "@/lib/engine/bundle/upload/folder";

import type { SandboxFile } from "../artifacts";
import { RUNTIME_FOLDER } from "../interpreters";
import type { Source } from "./named-paths";
import type { RunFolders } from "./own-files";
import { redirectArgument, redirectCommand, TMP_VARIABLE, type TmpRedirect } from "./tmp-redirect";

const NAMES_TMP = /(?<![\w.~}])\/tmp(?![\w.-])/;
const MAX_TEXT_BYTES = 10_000_000;

interface Script {
  files: SandboxFile[];
  sources: Source[];
  args: string[];
  readable: string[];
}

interface PrivateTmp {
  /** The skill's files, as they now are in its folder. */
  files: SandboxFile[];
  args: string[];
  environment: Record<string, string>;
  /** Tidies the folder, and returns the script's output with /tmp in place of the folder's real path. */
  finish: (output: string) => Promise<string>;
}

/** Null if neither the code nor an argument names /tmp. Paths that the run may read anyway are not redirected. */
export async function providePrivateTmp(
  { files, sources, args, readable }: Script,
  { skillFolder, workFolder }: RunFolders,
): Promise<PrivateTmp | null> {
  const folder = path.join(workFolder, "tmp");
  const kept = uniq(readable.flatMap((each) => /^\/tmp\/([^/]+)/.exec(each)?.[1] ?? []));
  const redirect: TmpRedirect = { folder, kept };
  const redirected = args.map((arg) => redirectArgument(arg, redirect));
  const naming = sources.filter(({ text }) => NAMES_TMP.test(text));
  if (naming.length === 0 && redirected.every((arg, index) => arg === args[index])) return null;

  // This fails if an input file is called "tmp".
  const before = await fs
    .mkdir(folder, { recursive: true })
    .then(() => fs.readdir(folder))
    .catch(() => null);
  if (!before) return null;
  const rewritten = new Map<string, Uint8Array>();
  for (const source of naming.filter((each) => languageOf(each.path) === "shell")) {
    const location = path.join(skillFolder, source.path);
    await editText(location, (text) => redirectCommand(text, redirect));
    rewritten.set(source.path, await fs.readFile(location));
  }

  const restore = (text: string) => text.replaceAll(folder, "/tmp");
  return {
    files: files.map((file) => ({ ...file, bytes: rewritten.get(file.path) ?? file.bytes })),
    args: redirected,
    environment: {
      [TMP_VARIABLE]: JSON.stringify(redirect),
      NODE_OPTIONS: `--require=${JSON.stringify(path.join(RUNTIME_FOLDER, "private-tmp.cjs"))}`,
    },
    async finish(output) {
      await removeScratchFolders(folder, before, [...args, output].join("\n"));
      for (const file of await listFolder(workFolder).catch(() => []))
        if (file.size <= MAX_TEXT_BYTES && !file.link)
          await editText(path.join(workFolder, file.path), restore);
      return restore(output);
    },
  };
}

/** A new folder that nobody mentioned holds something like LibreOffice's profile, and is not a result. */
async function removeScratchFolders(folder: string, before: string[], mentions: string): Promise<void> {
  for (const entry of await fs.readdir(folder, { withFileTypes: true }).catch(() => [])) {
    if (entry.isDirectory() && !before.includes(entry.name) && !mentions.includes(`tmp/${entry.name}`))
      await fs.rm(path.join(folder, entry.name), { recursive: true }).catch(() => {});
  }
  // Only if it is empty.
  await fs.rmdir(folder).catch(() => {});
}

/** Reads one character for each byte, so that any encoding comes back as it was. A file with a NUL is not text. */
async function editText(location: string, edit: (text: string) => string): Promise<void> {
  const text = await fs.readFile(location, "latin1").catch(() => "");
  const edited = text.includes("\0") ? text : edit(text);
  if (edited !== text) await fs.writeFile(location, edited, "latin1").catch(() => {});
}
