"use client";

import { createElement, Fragment, type ReactNode, useMemo } from "react";

import { useT } from "#use-t";
import type { MarkdownElement, MarkdownNode } from "@/lib/platform/text/parse-markdown";

import { Diagram } from "./diagram";
import { revealHidden } from "./format";
import { ScrollBox } from "./scroll-box";

const ALIGNMENTS: Record<string, string> = {
  "text-align:center": "text-center!",
  "text-align:right": "text-right!",
};

/** Draws what `resolveTargets` returned. That comes as JSON, which React passes on far more quickly than elements. */
export function MarkdownView({ json }: { json: string }) {
  const content = useMemo(() => renderMarkdown(JSON.parse(json) as MarkdownNode[]), [json]);
  return (
    <div className="prose prose-sm max-w-none wrap-anywhere prose-skill prose-headings:text-base prose-code:font-medium prose-code:before:content-none prose-code:after:content-none prose-th:text-xs">
      {content}
    </div>
  );
}

function renderMarkdown(nodes: MarkdownNode[]): ReactNode {
  // Spread, since React wants a key on each element of an array.
  const rendered = nodes.map(renderNode);
  return rendered.length > 1 ? createElement(Fragment, null, ...rendered) : rendered[0];
}

function renderNode(node: MarkdownNode): ReactNode {
  // Reveal again, because parsing turns a character reference such as &#x202E; into its character.
  if (typeof node === "string") return revealHidden(node);
  const { tag, children, attributes = {} } = node;
  // The only child of an element that holds no others.
  const text = typeof children[0] === "string" ? children[0] : "";
  if (attributes.id) return renderHeading(node);
  if (tag === "a") return <Anchor href={attributes.href}>{renderMarkdown(children)}</Anchor>;
  if (tag === "img")
    return <Picture src={attributes.src} href={attributes.href} description={revealHidden(text)} />;
  if (tag === "pre") return renderCode(text, attributes.info!);
  if (tag === "table") return renderTable(renderMarkdown(children));
  if (tag === "html") return <p className="whitespace-pre-wrap">{text}</p>;
  const task = tag === "li" && withCheckbox(children);
  if (task) return <li className="list-none">{renderMarkdown(task)}</li>;
  const { start, style = "" } = attributes;
  const props = { ...(start && { start }), ...(ALIGNMENTS[style] && { className: ALIGNMENTS[style] }) };
  return children.length > 0 ? createElement(tag, props, renderMarkdown(children)) : createElement(tag);
}

function renderHeading({ tag, children, attributes: { id, href } = {} }: MarkdownElement): ReactNode {
  const content = renderMarkdown(children);
  const linked = href && (
    <a href={href} className="heading-link">
      {content}
    </a>
  );
  // The page has its own first heading.
  return createElement(tag === "h1" ? "h2" : tag, { id }, linked || content);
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
