// Finds code that refers to files outside the skill's folder, which won't exist once the skill is published.

import { msg } from "@/lib/platform/messages/message";

import type { Finding } from "./finding";
import { findMatches, codeExcerpt, type TextFile } from "./text-file";

const LINE = /^[ \t]*(?!#|\/\/|\*|[ \t])(.{1,500})$/gm;
const ASSIGNED = /^(?:(?:export|const|let|var|readonly|local) )*(\w+)(?:: ?[\w.]+)? ?=(?!=)/;
const OWN_FILE =
  /\b__file__\b|\b__filename\b|\bimport\.meta\.(?:url|filename)\b|\$0\b|\$\{0\b|\bBASH_SOURCE\b/;
const OWN_FOLDER = /\b__dirname\b|\bimport\.meta\.dirname\b/;
/** Imports, which resolve a relative path from the file's own folder. */
const IMPORT = /(?:\bfrom|\bimport|\brequire|^source|^\.|\bsys\.path\.\w+\((?:\d+,)?)[ (]*["'`]?\.\.\//;
const STEP_UP =
  /\.parent\b|\.parents\[(\d+)\]|\bdirname[( ]|\bpardir\b|(?<=["'`/ ])\.\.(?=["'`/) ]|$)|%\/\*/g;

export function scanOutsideImports(file: TextFile): Finding[] {
  // A height is a number of levels above the file: 1 is the file's folder, and `top` is the skill's.
  const top = file.path.split("/").length;
  const heights = new Map<string, number>();
  return findMatches(file, LINE, ([, line = ""]) => {
    const [assignment = "", name] = ASSIGNED.exec(line) ?? [];
    const height = heightOf(line.slice(assignment.length), heights);
    if (name && height !== null && height <= top) heights.set(name, height);
    else if (name) heights.delete(name);
    if (height === null || height <= top) return null;
    // A long line is truncated in the message, so name its target separately.
    const names = Array.from(line.matchAll(/["']([\w./-]+)["']/g), ([, part]) => part).join("/");
    const target = names.replace(/^[./]+/, "");
    return [
      "outside-folder",
      target
        ? msg(
            "finding_outside_target",
            '"{code}" refers to {target}, which is outside the skill\'s folder.',
            { code: codeExcerpt(line), target },
          )
        : msg("finding_outside_code", '"{code}" refers to a path outside the skill\'s folder.', {
            code: codeExcerpt(line),
          }),
    ];
  });
}

/** How many levels above the file an expression points. Null if it is not relative to the file. */
function heightOf(code: string, variables: Map<string, number>): number | null {
  const dots = /^from (\.+)[\w.]* import\b/.exec(code)?.[1];
  if (dots) return dots.length;
  const start = startOf(code, variables);
  if (start === undefined) return null;
  const steps = Array.from(code.matchAll(STEP_UP), ([, parents = "0"]) => Number(parents) + 1);
  return steps.reduce((sum, step) => sum + step, start);
}

function startOf(code: string, variables: Map<string, number>): number | undefined {
  if (OWN_FOLDER.test(code) || IMPORT.test(code) || /\bnew URL\(.*import\.meta\.url/.test(code)) return 1;
  if (OWN_FILE.test(code)) return 0;
  return variables.get(code.match(/\w+/g)?.find((word) => variables.has(word)) ?? "");
}
