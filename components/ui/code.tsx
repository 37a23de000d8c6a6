import { createHighlighterCore, type HighlighterCore } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";

import { revealHidden } from "./format";
import { ScrollBox } from "./scroll-box";

const MAX_HIGHLIGHTED_LENGTH = 40_000;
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
}: {
  text: string;
  language: string;
  className?: string;
}) {
  const shown = revealHidden(text);
  const shiki = await loadHighlighter();
  if (shown.length > MAX_HIGHLIGHTED_LENGTH || !shiki.getLoadedLanguages().includes(language)) {
    return <ScrollBox className={className}>{shown}</ScrollBox>;
  }
  const { tokens } = shiki.codeToTokens(shown, {
    lang: language,
    themes: THEMES,
    defaultColor: "light-dark()",
    tokenizeMaxLineLength: 1000,
  });
  return (
    <ScrollBox className={className}>
      {tokens.map((line, index) => (
        <span key={index}>
          {line.map(({ offset, content, htmlStyle }) => (
            <span key={offset} style={{ color: htmlStyle?.color }}>
              {content}
            </span>
          ))}
          {"\n"}
        </span>
      ))}
    </ScrollBox>
  );
}
