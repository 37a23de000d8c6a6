// Finds the document tools that a skill's code seems to start. It is a guess, so it only ever leads to a notice.

import { DOCUMENT_TOOLS, ORDINARY_WORDS } from "@/lib/engine/sandbox/tools/document-tools";
import { LIMITS } from "@/lib/platform/limits";
import { readText } from "@/lib/platform/text/text";

import { languageOf } from "./executor";

/** Packages that start a program. */
const WRAPPERS: Record<string, string> = {
  pdf2image: "pdftoppm",
  pypandoc: "pandoc",
  "fluent-ffmpeg": "ffmpeg",
};

const NAMES = [...DOCUMENT_TOOLS.flatMap(({ programs }) => programs), ...Object.keys(WRAPPERS)].join("|");
const IN_CODE = new RegExp(`(?:["'\`]|\\bimport |\\bfrom )(${NAMES})(?![\\w-])`, "g");
const IN_SHELL = new RegExp(`(?:^|[|&;(]|\\b(?:if|then|do|exec) )[ \\t]{0,40}(${NAMES}) `, "gm");

export function findUsedTools(files: { path: string; bytes: Uint8Array }[]): string[] {
  const found = files.flatMap(({ path, bytes }) => {
    const language = languageOf(path);
    const text = language && bytes.length <= LIMITS.manifestBytes && readText(bytes);
    if (!text) return [];
    const names = new Set(
      Array.from(text.matchAll(language === "shell" ? IN_SHELL : IN_CODE), ([, name]) => name!),
    );
    return [...names].filter((name) => !ORDINARY_WORDS.has(name) || /imagemagick/i.test(text));
  });
  return [...new Set(found.map((name) => WRAPPERS[name] ?? name))];
}
