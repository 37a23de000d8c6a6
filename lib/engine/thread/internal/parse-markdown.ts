import type { Nodes, Root } from "mdast";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";

import { runWithTimeout } from "@/lib/platform/timeout";

/** Rendering can't leave the main thread, and its time grows with the number of elements. */
const MAX_NODES = 10_000;

const parser = unified().use(remarkParse).use(remarkGfm).freeze();

const countNodes = (node: Nodes): number =>
  "children" in node ? node.children.reduce((sum, child) => sum + countNodes(child), 1) : 1;

/** Null if the text is too much to show as Markdown. Some takes quadratic time to parse. */
export function parseMarkdown(text: string, timeoutMs: number): Root | null {
  try {
    const tree = runWithTimeout(() => parser.parse(text), timeoutMs);
    return countNodes(tree) > MAX_NODES ? null : tree;
  } catch {
    return null;
  }
}
