"use client";

// An email's HTML is never given to the browser. Its text is rebuilt from a few plain elements, with none of its attributes,
// so nothing runs or loads, and no style can hide text or imitate the console.

import { attempt } from "es-toolkit";
import { defaultTreeAdapter, type DefaultTreeAdapterTypes as Html, parse } from "parse5";
import { createElement, Fragment, type ReactNode } from "react";

import { useT } from "#use-t";
import { revealHidden } from "@/components/ui/format";
import { phrase } from "@/lib/platform/messages/message";

import { UserText } from "./value";

const MAX_LENGTH = 300_000;
const MAX_DEPTH = 100;
const MAX_ELEMENTS = 10_000;

const KEPT = new Set(
  // oxlint-disable-next-line skillyard/no-inline-text -- Names of HTML elements.
  "b strong i em u s del sub sup ul ol li blockquote table thead tbody tfoot tr td th".split(" "),
);
const BLOCKS = /^(p|div|pre|h[1-6]|section|article|header|footer|center|form|d[ltd]|address|title)$/;
const TABLE_PARTS = /^(table|thead|tbody|tfoot|tr)$/;
const LOOK =
  "space-y-2 wrap-anywhere [&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_ol]:list-decimal [&_ol]:pl-5 [&_td]:p-1 [&_td]:align-top [&_th]:p-1 [&_th]:text-left [&_ul]:list-disc [&_ul]:pl-5";

export function MailHtml({ html }: { html: string }) {
  const t = useT();
  const [, document] = attempt(() => (html.length <= MAX_LENGTH ? parseWithinLimits(html) : null));
  if (!document)
    return (
      <p className="font-medium text-warn">
        {t("This HTML is too large to display. View the HTML source below.")}
      </p>
    );
  return <div className={LOOK}>{drawChildren(document)}</div>;
}

/** Parsing slows down with each level of nesting, so it stops at a limit. */
function parseWithinLimits(html: string): Html.Document {
  let [depth, elements] = [0, 0];
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush() {
      if (++depth > MAX_DEPTH || ++elements > MAX_ELEMENTS)
        // oxlint-disable-next-line skillyard/no-inline-text -- Caught above, and never shown.
        throw new RangeError("Too many elements");
    },
    onItemPop: () => depth--,
  };
  // Mail clients run no scripts, so they show what is inside <noscript>.
  return parse(html, { treeAdapter, scriptingEnabled: false });
}

function drawChildren(parent: Html.ParentNode): ReactNode {
  const isTable = TABLE_PARTS.test(parent.nodeName);
  return parent.childNodes.map((node, index) => (
    <Fragment key={index}>
      {"tagName" in node ? drawElement(node) : "value" in node && !isTable && revealHidden(node.value)}
    </Fragment>
  ));
}

function drawElement(element: Html.Element): ReactNode {
  const { tagName, attrs } = element;
  if (tagName === "script" || tagName === "style" || tagName === "colgroup") return null;
  if (tagName === "br" || tagName === "hr") return createElement(tagName);
  const attribute = (...names: string[]) =>
    attrs.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  const children = (
    <>
      {drawChildren(element)}
      {attribute("alt", "value").map((text, index) => (
        <span key={index}>{revealHidden(text)} </span>
      ))}
      {attribute("href", "action", "formaction").map((address, index) => (
        <Address key={index} kind="link" address={address} />
      ))}
      {attribute("src", "srcset", "background", "data", "poster").map((address, index) => (
        <Address key={index} kind={tagName === "img" ? "image" : "other"} address={address} />
      ))}
    </>
  );
  if (KEPT.has(tagName))
    return createElement(tagName, null, TABLE_PARTS.test(tagName) ? drawChildren(element) : children);
  if (tagName === "caption") return <caption>{children}</caption>;
  if (tagName === "a") return <span className="underline">{children}</span>;
  if (!BLOCKS.test(tagName)) return children;
  return <div className={/^h\d/.test(tagName) ? "font-semibold" : undefined}>{children}</div>;
}

const ADDRESS_LABELS = { link: phrase("Links to"), image: phrase("Image from"), other: phrase("Loads from") };

function Address({ kind, address }: { kind: keyof typeof ADDRESS_LABELS; address: string }) {
  const t = useT();
  return (
    <span className="mx-1 inline-block max-w-full rounded bg-hover px-1 text-xs font-normal">
      <span className="text-muted">{t(ADDRESS_LABELS[kind])}</span> <UserText text={address} limit={200} />
    </span>
  );
}
