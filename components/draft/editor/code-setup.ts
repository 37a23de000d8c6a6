import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  type LanguageSupport,
  syntaxHighlighting,
} from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { msg, phrase } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

const LANGUAGES: [RegExp, () => Promise<LanguageSupport>][] = [
  [/\.(md|markdown)$/i, async () => (await import("@codemirror/lang-markdown")).markdown()],
  [/\.(ya?ml|json)$/i, async () => (await import("@codemirror/lang-yaml")).yaml()],
  [/\.py$/i, async () => (await import("@codemirror/lang-python")).python()],
  [
    /\.[cm]?[jt]sx?$/i,
    async () => (await import("@codemirror/lang-javascript")).javascript({ typescript: true }),
  ],
];

export function loadLanguage(path: string): Promise<LanguageSupport> | undefined {
  return LANGUAGES.find(([pattern]) => pattern.test(path))?.[1]();
}

/** Keyed by CodeMirror's own English. */
const PHRASES = {
  Find: msg("editor_find", "Find"),
  Replace: msg("editor_replacement", "Replace with"),
  next: msg("editor_next", "Next"),
  previous: msg("editor_previous", "Previous"),
  all: msg("editor_select_all", "Select all"),
  "match case": phrase("Match case"),
  regexp: phrase("Regular expression"),
  "by word": phrase("Whole words"),
  replace: msg("editor_replace", "Replace"),
  "replace all": phrase("Replace all"),
  close: phrase("Close"),
};

const highlighting = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: "600" },
  { tag: tags.emphasis, fontStyle: "italic" },
  {
    tag: [tags.keyword, tags.link, tags.url, tags.definition(tags.propertyName)],
    color: "var(--color-accent)",
  },
  { tag: [tags.string, tags.monospace], color: "var(--color-good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--color-warn)" },
  { tag: [tags.comment, tags.meta], color: "var(--color-muted)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.6" },
  ".cm-content": { caretColor: "var(--color-ink)", padding: "8px 0" },
  ".cm-line": { padding: "0 10px" },
  ".cm-gutters, .cm-panels": {
    background: "var(--color-panel)",
    color: "var(--color-muted)",
    borderColor: "var(--color-line)",
  },
  ".cm-textfield, .cm-button": {
    background: "var(--color-page)",
    color: "var(--color-ink)",
    borderColor: "var(--color-edge)",
  },
});

/** Tab is left to move the focus. The browser draws the selection and the caret, which input methods rely on. */
export function baseExtensions(t: Translator, hasLineNumbers: boolean): Extension {
  return [
    hasLineNumbers ? lineNumbers() : [],
    history(),
    search({ top: true }),
    highlightSpecialChars(),
    indentOnInput(),
    bracketMatching(),
    syntaxHighlighting(highlighting),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    EditorView.lineWrapping,
    EditorState.phrases.of(
      Object.fromEntries(Object.entries(PHRASES).map(([key, message]) => [key, t(message)])),
    ),
    theme,
  ];
}
