import { Annotation, EditorState, StateEffect, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";

import { useT } from "#use-t";

import { baseExtensions, loadLanguage } from "./code-setup";
import { changesBetween } from "./keep-cursor";

const fromOutside = Annotation.define<true>();

interface Props {
  path: string;
  label: string;
  value: string;
  onChange: (value: string) => void;
  isReadOnly: boolean;
  hasLineNumbers?: boolean;
  /** A line to go to. */
  line?: number | null;
}

export function CodeEditor({
  path,
  label,
  value,
  onChange,
  isReadOnly,
  hasLineNumbers = false,
  line,
}: Props) {
  const t = useT();
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const report = useEffectEvent(onChange);
  const initial = useEffectEvent(() => ({ doc: value, base: baseExtensions(t, hasLineNumbers) }));

  useLayoutEffect(() => {
    const { doc, base } = initial();
    const editor = new EditorView({
      parent: parent.current!,
      doc,
      extensions: [
        base,
        EditorState.readOnly.of(isReadOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0", translate: "no" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromOutside)))
            report(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    // Without its language, a file is only not highlighted.
    loadLanguage(path)?.then(
      (language) => editor.dispatch({ effects: StateEffect.appendConfig.of(language) }),
      () => {},
    );
    return () => editor.destroy();
  }, [path, label, isReadOnly]);

  useLayoutEffect(() => {
    const shown = view.current!.state.doc.toString();
    // Undo takes back only one's own typing, and never someone else's.
    const annotations = [fromOutside.of(true), Transaction.addToHistory.of(false)];
    if (shown !== value) view.current!.dispatch({ changes: changesBetween(shown, value), annotations });
  }, [value]);

  useEffect(() => {
    const editor = view.current!;
    if (!line || line > editor.state.doc.lines) return;
    editor.dispatch({ selection: { anchor: editor.state.doc.line(line).from }, scrollIntoView: true });
    editor.focus();
  }, [line]);

  return (
    <div
      ref={parent}
      className="h-[28rem] overflow-hidden rounded-md border border-edge text-base -outline-offset-1 outline-accent focus-within:outline-2 sm:text-[13px]"
    />
  );
}
