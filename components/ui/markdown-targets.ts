// What a link or an image in a skill's Markdown points to.

import Slugger, { slug } from "github-slugger";

import { imageTypeOf } from "@/lib/engine/bundle/image-type";
import { toSkillPath } from "@/lib/engine/bundle/skill-path";
import type { MarkdownElement, MarkdownNode } from "@/lib/platform/text/parse-markdown";

/** Keeps a heading from taking an id that the page or its scripts use. */
const ID_PREFIX = "section-";

/** Both functions get a path from the skill's root, and return undefined if there is no such file to show. */
export interface SkillFiles {
  /** The file that holds the text, from whose folder relative paths start. */
  path?: string;
  /** Where a link to one of the skill's files leads. */
  hrefOfFile?: (path: string) => string | undefined;
  /** The URL of one of the skill's images: on this server, or a data: URL. */
  srcOfImage?: (path: string) => string | undefined;
}

/**
 * Gives each heading an id, and replaces each link's and image's target with what the reader may open, if anything. A
 * title follows as text, and so does a target that the reader would not find otherwise.
 */
export function resolveTargets(
  tree: MarkdownNode[],
  { path = "", hrefOfFile, srcOfImage }: SkillFiles,
): MarkdownNode[] {
  const headingIds = headingIdsOf(tree);
  const anchors = new Set(headingIds.values());
  const srcOf = (target: string) =>
    pathsOf(target, path)
      .map((file) => imageTypeOf(file) && srcOfImage?.(file))
      .find(Boolean);
  function hrefOf(target: string): string | undefined {
    if (/^(https?|mailto):/i.test(target)) return target;
    const id = headingIdOf(target);
    if (target.startsWith("#")) return id && anchors.has(id) ? `#${id}` : undefined;
    const href = pathsOf(target, path)
      .map((file) => hrefOfFile?.(file))
      .find(Boolean);
    return href && (id ? `${href}#${id}` : href);
  }

  // Links can't nest, so nothing inside one gets an `href`, and nor does a heading that holds one.
  function visit(node: MarkdownNode, isInLink: boolean): MarkdownNode[] {
    if (typeof node === "string") return [node];
    const { tag, attributes } = node;
    const children = node.children.flatMap((child) => visit(child, isInLink || tag === "a"));
    const id = headingIds.get(node);
    if (id)
      return [
        {
          tag,
          children,
          attributes: { id, href: !hasTarget(node) && textOf(node).trim() ? `#${id}` : undefined },
        },
      ];
    if (tag !== "a" && tag !== "img") return [{ ...node, children }];
    const target = attributes!.href ?? attributes!.src!;
    const [href, src] = [isInLink ? undefined : hrefOf(target), srcOf(target)];
    const isBlank = tag === "a" && !/[\p{L}\p{N}]/u.test(textOf(node));
    const isUnseen = isBlank || losesText(target, tag === "img") || !(href ?? src);
    const asides = [isUnseen && target, attributes!.title].flatMap((text) => (text ? ` (${text})` : []));
    return [{ tag, children, attributes: { href, src } }, ...asides];
  }
  return tree.flatMap((node) => visit(node, false));
}

const hasTarget = (node: MarkdownNode): boolean =>
  typeof node !== "string" && (node.tag === "a" || node.tag === "img" || node.children.some(hasTarget));

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A "%" that is meant literally.
    return text;
  }
}

/** The id of the heading that a target's "#…" names, if it has one. */
function headingIdOf(target: string): string | undefined {
  const fragment = /#(.+)/.exec(target)?.[1];
  return fragment && ID_PREFIX + slug(decode(fragment));
}

/** The paths in the skill that a target may mean: from the linking file's folder, or as an agent reads it, from the root. */
function pathsOf(target: string, from: string): string[] {
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(target)) return [];
  const written = decode(target.replace(/[?#].*/, ""));
  const path = toSkillPath(written);
  const startsAtRoot = written.startsWith("/") || path !== written.replace(/^(\.\/)+/, "");
  const folders = startsAtRoot ? [[]] : [from.split("/").slice(0, -1), []];
  return folders.flatMap((folder) => resolve(folder, path) ?? []);
}

/** Finding one of the skill's files drops a query, a folder that the path leaves again, and an image's fragment. */
function losesText(target: string, isImage: boolean): boolean {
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

function textOf(node: MarkdownNode): string {
  return typeof node === "string" ? node : node.children.map(textOf).join("");
}

/** Each heading's id, by GitHub's rules. */
function headingIdsOf(tree: MarkdownNode[]): Map<MarkdownElement, string> {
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
