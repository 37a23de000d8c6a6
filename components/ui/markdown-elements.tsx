// Defined outside the Markdown component, so that a live preview keeps its images and diagrams between keystrokes.

import type { ComponentProps, ReactNode } from "react";
import type { Components, ExtraProps } from "react-markdown";

import { useT } from "#use-t";

import { Diagram } from "./diagram";
import { revealHidden } from "./format";
import { ScrollBox } from "./scroll-box";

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

function Picture({ src, alt, href }: ComponentProps<"img"> & { href?: string }) {
  const t = useT();
  const description = revealHidden(alt ?? "");
  const label = (
    <Anchor href={href}>
      {alt ? t("Image: {description}", { description }) : t("Image without a description")}
    </Anchor>
  );
  if (!src) return label;
  // An agent reads the description and not the picture, so the description stays in view.
  return (
    <span className="inline-flex max-w-full flex-col items-start gap-1 align-top text-xs text-muted">
      <img src={src} alt={description} loading="lazy" className="my-0! rounded bg-paper scheme-light" />
      {alt && label}
    </span>
  );
}

function heading(Tag: "h2" | "h3" | "h4" | "h5" | "h6") {
  return ({ id, children, node }: ComponentProps<"h2"> & ExtraProps) => (
    <Tag id={id}>
      {node?.properties.dataUnlinked ? (
        children
      ) : (
        <a
          href={`#${id}`}
          className="font-semibold text-ink no-underline after:invisible after:ml-1.5 after:text-muted after:content-['#'_/_''] hover:after:visible focus-visible:after:visible"
        >
          {children}
        </a>
      )}
    </Tag>
  );
}

function CodeBlock({ children, node }: ComponentProps<"pre"> & ExtraProps) {
  const code = node?.children[0];
  const isDiagram = code?.type === "element" && /^language-mermaid$/i.test(String(code.properties.className));
  const source = isDiagram && code.children[0]?.type === "text" && code.children[0].value;
  // showUnrendered keeps the fence of a block that names more than a language.
  return source && !source.startsWith("```") ? (
    <Diagram source={source} />
  ) : (
    <ScrollBox>{children}</ScrollBox>
  );
}

export const MARKDOWN_ELEMENTS: Components = {
  // The page has its own first heading.
  h1: heading("h2"),
  h2: heading("h2"),
  h3: heading("h3"),
  h4: heading("h4"),
  h5: heading("h5"),
  h6: heading("h6"),
  a: Anchor,
  img: Picture,
  input: ({ checked }) => <span>{checked ? "☑" : "☐"}</span>,
  pre: CodeBlock,
};
