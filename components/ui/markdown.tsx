import { imageTypeOf } from "@/lib/engine/bundle/image-type";
import { type MarkdownNode, parseMarkdown } from "@/lib/platform/text/parse-markdown";

import { revealHidden } from "./format";
import { renderMarkdown } from "./markdown-elements";
import { headingIdOf, headingIdsOf, pathsOf } from "./markdown-targets";
import { ScrollBox } from "./scroll-box";

/** Both functions get a path from the skill's root, and return undefined if there is no such file to show. */
interface Props {
  text: string;
  /** What `revealHidden(text)` parses to, if the caller has that. Null shows the text as it is. */
  tree?: MarkdownNode[] | null;
  /** The file that holds the text, from whose folder relative paths start. */
  path?: string;
  /** Where a link to one of the skill's files leads. */
  hrefOfFile?: (path: string) => string | undefined;
  /** The URL of one of the skill's images: on this server, or a data: URL. */
  srcOfImage?: (path: string) => string | undefined;
}

/** A skill's Markdown, on the server or in the browser. Its HTML stays text, and only its own images are fetched. */
export function Markdown({
  text,
  tree = parseMarkdown(revealHidden(text)),
  path = "",
  hrefOfFile,
  srcOfImage,
}: Props) {
  if (!tree) return <ScrollBox className="whitespace-pre-wrap">{revealHidden(text)}</ScrollBox>;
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
  return (
    <div className="prose prose-sm max-w-none wrap-anywhere prose-skill prose-headings:text-base prose-code:font-medium prose-code:before:content-none prose-code:after:content-none prose-th:text-xs">
      {renderMarkdown(tree, { headingIds, hrefOf, srcOf })}
    </div>
  );
}
