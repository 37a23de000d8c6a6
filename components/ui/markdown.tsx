import type { Root } from "mdast";
import type { ReactNode } from "react";
import ReactMarkdown, { type Options } from "react-markdown";
import remarkGfm from "remark-gfm";
import type { Processor } from "unified";

import { runWithTimeout } from "#timeout";
import { imageTypeOf } from "@/lib/engine/bundle/image-type";

import { revealHidden } from "./format";
import { MARKDOWN_ELEMENTS } from "./markdown-elements";
import { headingIdOf, markTargets, pathsOf, resolveTargets } from "./markdown-targets";
import { ScrollBox } from "./scroll-box";
import { showUnrendered } from "./show-unrendered";

/** Both functions get a path from the skill's root, and return undefined if there is no such file to show. */
interface Props {
  text: string;
  /** What `revealHidden(text)` parses to, if the caller has that. Null shows the text as it is. */
  tree?: Root | null;
  /** The file that holds the text, from whose folder relative paths start. */
  path?: string;
  /** Where a link to one of the skill's files leads. */
  hrefOfFile?: (path: string) => string | undefined;
  /** The URL of one of the skill's images: on this server, or a data: URL. */
  srcOfImage?: (path: string) => string | undefined;
}

/** A skill's Markdown, on the server or in the browser. Its HTML stays text, and only its own images are fetched. */
export function Markdown({ text, tree, path = "", hrefOfFile, srcOfImage }: Props) {
  const headingIds = new Set<string>();
  const srcOf = (target: string) =>
    pathsOf(target, path)
      .map((file) => imageTypeOf(file) && srcOfImage?.(file))
      .find(Boolean);
  function hrefOf(target: string): string | undefined {
    if (/^(https?|mailto):/i.test(target)) return target;
    const id = headingIdOf(target);
    if (target.startsWith("#")) return id && headingIds.has(id) ? `#${id}` : undefined;
    const href = pathsOf(target, path)
      .map((file) => hrefOfFile?.(file))
      .find(Boolean);
    return href && (id ? `${href}#${id}` : href);
  }
  const shown = revealHidden(text);
  const plain = <ScrollBox className="whitespace-pre-wrap">{shown}</ScrollBox>;
  if (tree === null) return plain;
  function takeTree(this: Processor): void {
    if (tree) this.parser = () => tree;
  }
  const options: Options = {
    children: shown,
    components: MARKDOWN_ELEMENTS,
    remarkPlugins: [
      remarkGfm,
      takeTree,
      markTargets(headingIds),
      showUnrendered(shown, (target) => Boolean(hrefOf(target) ?? srcOf(target))),
    ],
    rehypePlugins: [resolveTargets(hrefOf, srcOf)],
    // No URL is left as the author wrote it, unless `hrefOf` allowed it. The default would drop a caller's data: URLs.
    urlTransform: (url) => url,
  };
  let content: ReactNode;
  try {
    // Some Markdown takes quadratic time to parse, which would block the server for other users.
    content = runWithTimeout(() => ReactMarkdown(options));
  } catch {
    return plain;
  }
  return (
    <div className="prose prose-sm max-w-none wrap-anywhere prose-skill prose-headings:text-base prose-code:font-medium prose-code:before:content-none prose-code:after:content-none prose-th:text-xs [&_.task-list-item]:list-none">
      {content}
    </div>
  );
}
