// What a link or an image in a skill's Markdown points to.

import Slugger, { slug } from "github-slugger";

import { toSkillPath } from "@/lib/engine/bundle/skill-path";
import type { MarkdownElement, MarkdownNode } from "@/lib/platform/text/parse-markdown";

/** Keeps a heading from taking an id that the page or its scripts use. */
const ID_PREFIX = "section-";

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A "%" that is meant literally.
    return text;
  }
}

/** The id of the heading that a target's "#…" names, if it has one. */
export function headingIdOf(target: string): string | undefined {
  const fragment = /#(.+)/.exec(target)?.[1];
  return fragment && ID_PREFIX + slug(decode(fragment));
}

/** The paths in the skill that a target may mean: from the linking file's folder, or as an agent reads it, from the root. */
export function pathsOf(target: string, from: string): string[] {
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(target)) return [];
  const written = decode(target.replace(/[?#].*/, ""));
  const path = toSkillPath(written);
  const startsAtRoot = written.startsWith("/") || path !== written.replace(/^(\.\/)+/, "");
  const folders = startsAtRoot ? [[]] : [from.split("/").slice(0, -1), []];
  return folders.flatMap((folder) => resolve(folder, path) ?? []);
}

/** Finding one of the skill's files drops a query, a folder that the path leaves again, and an image's fragment. */
export function losesText(target: string, isImage: boolean): boolean {
  if (/^(https?|mailto):/i.test(target)) return false;
  const path = decode(target).replace(/^(\.{0,2}\/)+/, "");
  return path.includes("?") || path.includes("/../") || (isImage && path.includes("#"));
}

/** Null if the path leaves the skill. */
function resolve(folder: string[], path: string): string | null {
  const names = [...folder];
  for (const name of path.split("/")) {
    if (name === "..") {
      if (names.pop() === undefined) return null;
    } else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/") || null;
}

export function textOf(node: MarkdownNode): string {
  return typeof node === "string" ? node : node.children.map(textOf).join("");
}

/** Each heading's id, by GitHub's rules. */
export function headingIdsOf(tree: MarkdownNode[]): Map<MarkdownElement, string> {
  const [slugger, ids] = [new Slugger(), new Map<MarkdownElement, string>()];
  function visit(node: MarkdownNode): void {
    if (typeof node === "string") return;
    if (/^h\d$/.test(node.tag)) ids.set(node, ID_PREFIX + slugger.slug(headingTextOf(node)));
    else node.children.forEach(visit);
  }
  tree.forEach(visit);
  return ids;
}

function headingTextOf(node: MarkdownNode): string {
  if (typeof node === "string") return node;
  return node.tag === "img" ? "" : node.children.map(headingTextOf).join("");
}
