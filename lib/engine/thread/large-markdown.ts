import { type MarkdownNode, parseMarkdown } from "@/lib/platform/text/parse-markdown";

import { inThread } from "./internal/in-thread";

const SHORT = { length: 100_000, ms: 80 };
const THREAD_MS = 2000;

/** Parses short text at once, and long or slow text in the thread. Null if it must be shown as plain text. */
export async function parseAnyMarkdown(text: string): Promise<MarkdownNode[] | null> {
  const tree = text.length <= SHORT.length ? parseMarkdown(text, SHORT.ms) : null;
  return tree ?? inThread("parseMarkdown", text, THREAD_MS);
}
