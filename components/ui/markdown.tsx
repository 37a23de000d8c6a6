import { unescape } from "node:querystring";

import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

import { useT } from "#use-t";
import { toSkillPath } from "@/lib/engine/bundle/skill-path";
import { runWithTimeout } from "@/lib/platform/timeout";

import { revealHidden } from "./format";
import { ScrollBox } from "./scroll-box";
import { showUnrendered } from "./show-unrendered";

interface Props {
  text: string;
  /** The URL of one of the skill's files, or undefined if there is no such file. */
  hrefOfFile: (path: string) => string | undefined;
}

/** A skill's Markdown. Its HTML stays text, and its images are not fetched. */
export function Markdown({ text, hrefOfFile }: Props) {
  const t = useT();
  const hrefOf = (target: string) =>
    /^(https?|mailto):/i.test(target) ? target : hrefOfFile(toSkillPath(unescape(target.replace(/#.*/, ""))));
  const linkTo = (target = "", label: ReactNode) => {
    const href = hrefOf(target);
    return href ? (
      <a href={href} rel="noreferrer">
        {label}
      </a>
    ) : (
      <span>{label}</span>
    );
  };
  const components: Components = {
    // The page has its own first heading.
    h1: "h2",
    a: ({ href, children }) => linkTo(href, children),
    img: ({ src, alt }) =>
      linkTo(
        typeof src === "string" ? src : "",
        alt
          ? t("Image: {description}", { description: revealHidden(alt) })
          : t("Image without a description"),
      ),
    input: ({ checked }) => <span>{checked ? "☑" : "☐"}</span>,
    pre: ({ children }) => <ScrollBox>{children}</ScrollBox>,
  };
  const shown = revealHidden(text);
  const remarkPlugins = [remarkGfm, showUnrendered(shown, (target) => hrefOf(target) !== undefined)];
  let content: ReactNode;
  try {
    // Some Markdown takes quadratic time to parse, which would block the server for other users.
    content = runWithTimeout(() => ReactMarkdown({ children: shown, remarkPlugins, components }));
  } catch {
    return <ScrollBox className="whitespace-pre-wrap">{shown}</ScrollBox>;
  }
  return (
    <div className="prose prose-sm max-w-none wrap-anywhere prose-skill prose-headings:text-base prose-code:font-medium prose-code:before:content-none prose-code:after:content-none prose-th:text-xs [&_.task-list-item]:list-none">
      {content}
    </div>
  );
}
