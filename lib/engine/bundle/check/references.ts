// Checks that the files named in a skill's instructions exist, and are inside its folder.

import { posix } from "node:path";
import querystring from "node:querystring";

import { msg } from "@/lib/platform/messages/message";

import { isPlugin } from "../manifest/plugin-manifest";
import type { Bundle } from "../read-bundle";
import { SKILL_FOLDER, toSkillPath } from "../skill-path";
import { parentFolder, ancestorFolders, resolveFrom } from "../upload/paths";
import type { Finding } from "./finding";
import { findMatches, type TextFile, type MatchResult } from "./text-file";

const PLUGIN_ROOT = /\$\{?(?:CLAUDE_|CURSOR_)?PLUGIN_ROOT\}?/;
// Code blocks and inline code are matched first, so that links inside them are skipped.
const LINK =
  /^[ \t]*```[^]*?```|`[^`\n]{1,300}`|(?:\]\(|^ {0,3}\[[^\]^\n]{1,200}\]: {1,9}(?=\S{1,300}(?: ["'(]|$)))<?([^\s()<>#?]{1,300})[^()\n]{0,300}/gm;
const FILE_PATH = /[\p{L}\p{N}_./-]{1,200}?\.[a-z]{1,5}(?![\w/*{-]|\.\w)/u.source;
const STARTS = [
  /(?<![\w./$}>~-])(?:\.\/)?(?:scripts|references|assets)\//.source,
  `(?:${SKILL_FOLDER.source}|${PLUGIN_ROOT.source})"?/`,
  // A "../" inside quotes or brackets is sample code or a link.
  /(?<![\w./$}>~"'(=-])\.\.\//.source,
];
const BARE_PATH = new RegExp(`((?:${STARTS.join("|")})${FILE_PATH})`, "gu");
const WINDOWS_PATH = /(?<!\.)\.\.\\[\p{L}\p{N}_.\\-]{1,200}/gu;
/** Paths in samples and templates refer to the reader's own project. */
const SAMPLE = /^(assets|templates?|examples?|samples?|tests?|fixtures|evals)\//i;

export function checkReferences({ files, written }: Bundle, texts: TextFile[]): Finding[] {
  const known = new Set(files.flatMap(({ path }) => [path, ...ancestorFolders(path)]));
  const { folderName } = written.source;
  const asPlugin = isPlugin(files);

  /** Null if the target is outside the skill's folder. */
  function resolve(target: string, from: string): string | null {
    const [root] = PLUGIN_ROOT.exec(target) ?? [];
    if (!root) return resolveFrom(/^[$<{]/.test(target) ? "." : parentFolder(from), toSkillPath(target));
    const path = posix.normalize(target.slice(root.length + 1));
    if (asPlugin) return resolveFrom(".", path);
    return path.startsWith(`skills/${folderName}/`) ? path.slice(`skills/${folderName}/`.length) : null;
  }

  return texts.flatMap((file) => {
    const isSkillMd = file.path === written.skillMd?.path;
    if (!isSkillMd && (!/\.md$/i.test(file.path) || SAMPLE.test(file.path))) return [];
    const reported = new Set<string>();
    const judge = ([, match]: RegExpExecArray): MatchResult => {
      const target = querystring
        .unescape(match ?? "")
        .replace('"/', "/")
        .normalize();
      const rest = toSkillPath(target.replace(new RegExp(`^${PLUGIN_ROOT.source}/`), ""));
      // Skip URLs, other placeholders, and paths in the reader's own project.
      if (/^([a-z][\w+.-]*:|[/~])|[{$*]|\.{3}/i.test(rest) || !/\.\w+$|\/$|^\.\.\/./.test(rest)) return null;
      const path = resolve(target, file.path);
      if (reported.has(path ?? target) || (path !== null && (known.has(path) || !isSkillMd))) return null;
      reported.add(path ?? target);
      return path === null
        ? [
            "outside-folder",
            msg("finding_outside_link", "{target} is outside the skill's folder.", { target }),
          ]
        : ["missing-file", msg("finding_missing_file", "{path} doesn't exist.", { path })];
    };
    const slashed = { ...file, text: file.text.replace(WINDOWS_PATH, (path) => path.replaceAll("\\", "/")) };
    return [...findMatches(slashed, LINK, judge), ...findMatches(slashed, BARE_PATH, judge)];
  });
}
