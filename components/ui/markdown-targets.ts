// What a link or an image in a skill's Markdown points to.

import Slugger, { slug } from "github-slugger";
import type { Nodes, Root } from "mdast";
import type { ExtraProps } from "react-markdown";

import { toSkillPath } from "@/lib/engine/bundle/skill-path";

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

const childrenOf = (node: Nodes): Nodes[] => ("children" in node ? node.children : []);
const isLink = ({ type }: Nodes) => type === "link" || type === "linkReference";
const isImage = ({ type }: Nodes) => type === "image" || type === "imageReference";
const hasTarget = (node: Nodes): boolean => isLink(node) || isImage(node) || childrenOf(node).some(hasTarget);
const textOf = (node: Nodes): string =>
  "value" in node ? node.value : childrenOf(node).map(textOf).join("");

/**
 * A remark plugin that gives each heading an id by GitHub's rules, and adds it to `ids`. Links can't nest, so it also
 * marks the headings that hold one, and the images inside one, as `dataUnlinked`.
 */
export function markTargets(ids: Set<string>) {
  const slugger = new Slugger();
  function mark(node: Nodes, isInLink: boolean): void {
    if (node.type === "heading") {
      const id = ID_PREFIX + slugger.slug(textOf(node));
      ids.add(id);
      node.data = { hProperties: { id, dataUnlinked: hasTarget(node) || !textOf(node).trim() } };
    }
    if (isImage(node)) node.data = { hProperties: { dataUnlinked: isInLink } };
    for (const child of childrenOf(node)) mark(child, isInLink || isLink(node));
  }
  return () => (tree: Root) => mark(tree, false);
}

type Element = NonNullable<ExtraProps["node"]>;
type Resolver = (target: string) => string | undefined;

/** A rehype plugin that replaces every link's and image's target with what it resolves to, which may be nothing. */
export function resolveTargets(hrefOf: Resolver, srcOf: Resolver) {
  function replace({ children }: Pick<Element, "children">): void {
    for (const node of children) {
      if (node.type !== "element") continue;
      const { href, src, dataUnlinked } = node.properties;
      if (typeof href === "string") node.properties.href = hrefOf(href);
      if (typeof src === "string")
        Object.assign(node.properties, { src: srcOf(src), href: dataUnlinked ? undefined : hrefOf(src) });
      replace(node);
    }
  }
  return () => replace;
}
