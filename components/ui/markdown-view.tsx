import { createElement, Fragment, type ReactNode } from "react";

import { useT } from "#use-t";
import type { MarkdownElement, MarkdownNode } from "@/lib/platform/text/parse-markdown";

import { Diagram } from "./diagram";
import { revealHidden } from "./format";
import { losesText, textOf } from "./markdown-targets";
import { ScrollBox } from "./scroll-box";

interface Context {
  headingIds: Map<MarkdownElement, string>;
  /** Both return undefined for a target that the reader can't open. */
  hrefOf: (target: string) => string | undefined;
  srcOf: (target: string) => string | undefined;
  isInLink?: boolean;
}

const ALIGNMENTS: Record<string, string> = {
  "text-align:center": "text-center!",
  "text-align:right": "text-right!",
};

export function renderMarkdown(nodes: MarkdownNode[], context: Context): ReactNode {
  // Spread, since React wants a key on each element of an array.
  const rendered = nodes.map((node) => renderNode(node, context));
  return rendered.length > 1 ? createElement(Fragment, null, ...rendered) : rendered[0];
}

function renderNode(node: MarkdownNode, context: Context): ReactNode {
  // Reveal again, because parsing turns a character reference such as &#x202E; into its character.
  if (typeof node === "string") return revealHidden(node);
  const { tag, children, attributes = {} } = node;
  const id = context.headingIds.get(node);
  if (id) return renderHeading(node, id, context);
  if (tag === "a" || tag === "img") return renderTarget(node, context);
  if (tag === "pre") return renderCode(textOf(node), attributes.info!);
  if (tag === "table") return renderTable(renderMarkdown(children, context));
  if (tag === "html") return <p className="whitespace-pre-wrap">{textOf(node)}</p>;
  const task = tag === "li" && withCheckbox(children);
  if (task) return <li className="list-none">{renderMarkdown(task, context)}</li>;
  const { start, style = "" } = attributes;
  const props = { ...(start && { start }), ...(ALIGNMENTS[style] && { className: ALIGNMENTS[style] }) };
  return children.length > 0
    ? createElement(tag, props, renderMarkdown(children, context))
    : createElement(tag);
}

const hasTarget = (node: MarkdownNode): boolean =>
  typeof node !== "string" && (node.tag === "a" || node.tag === "img" || node.children.some(hasTarget));

function renderHeading(node: MarkdownElement, id: string, context: Context): ReactNode {
  const content = renderMarkdown(node.children, context);
  // Links can't nest.
  const linked = !hasTarget(node) && textOf(node).trim() && (
    <a href={`#${id}`} className="heading-link">
      {content}
    </a>
  );
  // The page has its own first heading.
  return createElement(node.tag === "h1" ? "h2" : node.tag, { id }, linked || content);
}

/** A link or an image. Its title follows as text, and so does a target that the reader would not find otherwise. */
function renderTarget(node: MarkdownElement, context: Context): ReactNode {
  const { href, src, title } = node.attributes!;
  const target = href ?? src!;
  const [address, source] = [context.hrefOf(target), context.srcOf(target)];
  const link = context.isInLink ? undefined : address;
  const isBlank = node.tag === "a" && !/[\p{L}\p{N}]/u.test(textOf(node));
  const isCut = losesText(target, node.tag === "img");
  const asides = [(isBlank || isCut || !(link ?? source)) && target, title];
  return (
    <>
      {node.tag === "a" ? (
        <Anchor href={link}>{renderMarkdown(node.children, { ...context, isInLink: true })}</Anchor>
      ) : (
        <Picture src={source} href={link} description={revealHidden(textOf(node))} />
      )}
      {asides.map((text) => (text ? ` (${revealHidden(text)})` : "")).join("")}
    </>
  );
}

/** A wide table scrolls, since squeezing it would break its words apart. */
function renderTable(content: ReactNode): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
    <div tabIndex={0} className="my-5 overflow-x-auto">
      <table className="my-0! wrap-break-word [&_:is(td,th)]:max-w-96 [&_:is(td,th)]:min-w-16">
        {content}
      </table>
    </div>
  );
}

function renderCode(code: string, info: string): ReactNode {
  if (/^mermaid$/i.test(info) && code) return <Diagram source={code} />;
  // The fence line can hold more than a language, such as the "!" that makes an agent run the block.
  const keepsFence = !/^[a-z\d+#]{0,12}$/i.test(info);
  return (
    <ScrollBox>
      <code>{keepsFence ? `\`\`\`${info}\n${code}\n\`\`\`` : code}</code>
    </ScrollBox>
  );
}

/** The content of an item in a task list, with a box for its `[ ]` or `[x]`. Null for any other item. */
function withCheckbox([first = "", ...rest]: MarkdownNode[]): MarkdownNode[] | null {
  if (typeof first !== "string") {
    const children = first.tag === "p" && withCheckbox(first.children);
    return children ? [{ ...first, children }, ...rest] : null;
  }
  const [, mark] = /^\[([ x])\] /i.exec(first) ?? [];
  return mark ? [(mark === " " ? "☐" : "☑") + first.slice(3), ...rest] : null;
}

/** Plain text if the target is nothing that the reader can open. */
function Anchor({ href, children }: { href?: string; children?: ReactNode }) {
  return href ? (
    <a href={href} rel="noreferrer">
      {children}
    </a>
  ) : (
    <span>{children}</span>
  );
}

function Picture({ src, href, description }: { src?: string; href?: string; description: string }) {
  const t = useT();
  const label = (
    <Anchor href={href}>
      {description ? t("Image: {description}", { description }) : t("Image without a description")}
    </Anchor>
  );
  if (!src) return label;
  // An agent reads the description and not the picture, so the description stays in view.
  return (
    <span className="inline-flex max-w-full flex-col items-start gap-1 align-top text-xs text-muted">
      <img src={src} alt={description} loading="lazy" className="my-0! rounded bg-paper scheme-light" />
      {description && label}
    </span>
  );
}
