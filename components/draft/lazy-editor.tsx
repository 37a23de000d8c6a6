"use client";

import dynamic from "next/dynamic";

/** CodeMirror and the YAML parser are downloaded only when a draft is opened. */
export const LazyEditor = dynamic(async () => (await import("./editor/draft-editor")).DraftEditor, {
  ssr: false,
  loading: () => <div className="h-[44rem] rounded-lg bg-panel" />,
});
