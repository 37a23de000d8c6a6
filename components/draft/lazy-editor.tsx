"use client";

import dynamic from "next/dynamic";

async function loadEditor() {
  await import("./editor/without-eval");
  return (await import("./editor/draft-editor")).DraftEditor;
}

/** CodeMirror and the YAML parser are downloaded only when a draft is opened. */
export const LazyEditor = dynamic(loadEditor, {
  ssr: false,
  loading: () => <div className="h-[44rem] rounded-lg bg-panel" />,
});
