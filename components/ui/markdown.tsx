import { type MarkdownNode, parseMarkdown } from "@/lib/platform/text/parse-markdown";

import { revealHidden } from "./format";
import { resolveTargets, type SkillFiles } from "./markdown-targets";
import { MarkdownView } from "./markdown-view";
import { ScrollBox } from "./scroll-box";

interface Props extends SkillFiles {
  text: string;
  /** What `revealHidden(text)` parses to, if the caller has that. Null shows the text as it is. */
  tree?: MarkdownNode[] | null;
}

/** A skill's Markdown, on the server or in the browser. Its HTML stays text, and only its own images are fetched. */
export function Markdown({ text, tree = parseMarkdown(revealHidden(text)), ...files }: Props) {
  if (!tree) return <ScrollBox className="whitespace-pre-wrap">{revealHidden(text)}</ScrollBox>;
  return <MarkdownView json={JSON.stringify(resolveTargets(tree, files))} />;
}
