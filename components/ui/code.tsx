import { createHighlighterCore, type HighlighterCore } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";

import { CodeLines, type Line } from "./code-lines";
import { revealHidden } from "./format";
import { ScrollBox } from "./scroll-box";

const MAX_HIGHLIGHTED_LENGTH = 40_000;
const MAX_NUMBERED_LINES = 5000;
const THEMES = { light: "github-light-high-contrast", dark: "github-dark-default" };

let highlighter: Promise<HighlighterCore> | undefined;

function loadHighlighter(): Promise<HighlighterCore> {
  return (highlighter ??= createHighlighterCore({
    engine: createJavaScriptRegexEngine(),
    themes: [
      import("shiki/themes/github-light-high-contrast.mjs"),
      import("shiki/themes/github-dark-default.mjs"),
    ],
    langs: [
      import("shiki/langs/javascript.mjs"),
      import("shiki/langs/json.mjs"),
      import("shiki/langs/markdown.mjs"),
      import("shiki/langs/python.mjs"),
      import("shiki/langs/shellscript.mjs"),
      import("shiki/langs/typescript.mjs"),
      import("shiki/langs/yaml.mjs"),
    ],
  }));
}

/** `language` is a name or a file extension. Text that is long or in another language is shown plain. */
export async function Code({
  text,
  language,
  className,
  numbered,
}: {
  text: string;
  language: string;
  className?: string;
  /** Gives each line its number, and an anchor such as #L12. */
  numbered?: boolean;
}) {
  // Drop the final newline, so that no empty last line is numbered.
  const shown = revealHidden(numbered ? text.replace(/\r?\n$/, "") : text);
  const shiki = await loadHighlighter();
  const isPlain = shown.length > MAX_HIGHLIGHTED_LENGTH || !shiki.getLoadedLanguages().includes(language);
  if (isPlain && (!numbered || shown.split("\n").length > MAX_NUMBERED_LINES))
    return <ScrollBox className={className}>{shown}</ScrollBox>;
  const { tokens, fg } = shiki.codeToTokens(shown, {
    lang: isPlain ? "text" : language,
    themes: THEMES,
    defaultColor: "light-dark()",
    tokenizeMaxLineLength: 1000,
  });
  // The first colour is that of plain text, which needs no element.
  const colors = [fg?.replace(/;.*/, "") ?? "inherit"];
  const lines = tokens.map((ofLine) => {
    const line: Line = [];
    let last = 0;
    for (const { content, htmlStyle: { color = colors[0]! } = {} } of ofLine) {
      if (!colors.includes(color)) colors.push(color);
      if (colors[last] !== color) line.push((last = colors.indexOf(color)), content);
      else line.push(typeof line.at(-1) === "string" ? `${line.pop()}${content}` : content);
    }
    return line;
  });
  return <CodeLines {...{ colors, lines, numbered, className }} />;
}
