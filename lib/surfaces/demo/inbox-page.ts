import { escape } from "es-toolkit";

import { dateFormat } from "@/lib/platform/messages/format";
import { type Message, phrase } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

export interface ReceivedMessage {
  at: Date;
  heading: Message;
  subject?: string;
  body: string;
  files: { name: string; base64: string }[];
}

const STYLE = `
  html { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
  body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem }
  h1 { font-size: 1.25rem }
  details { border-top: 1px solid #8884; padding: 0.6rem 0 }
  summary { cursor: pointer }
  time { float: right; margin-left: 1rem; opacity: 0.7 }
  pre { white-space: pre-wrap; background: #8881; padding: 0.75rem; border-radius: 6px }`;

const INTRODUCTION = phrase(
  "Emails and webhook messages that the demo sends are shown here, newest first, and go no further. Reload to see new ones.",
);

export function renderInbox(t: Translator, messages: ReceivedMessage[], consoleUrl: string): string {
  const text = (message: Message) => escape(t(message));
  const title = text(phrase("Emails and webhooks"));
  return `<!doctype html>
<html lang="${t.language}">
<meta name="viewport" content="width=device-width">
<title>${title} · ${text(phrase("Skillyard demo"))}</title>
<style>${STYLE}</style>
<main>
  <h1>${title}</h1>
  <p>${text(INTRODUCTION)}</p>
  <p><a href="${consoleUrl}">${text(phrase("Back to the demo"))}</a></p>
  ${messages.map((message, index) => toHtml(t, message, index)).join("\n") || `<p>${text(phrase("No messages yet."))}</p>`}
</main>`;
}

function toHtml(
  t: Translator,
  { at, heading, subject, body, files }: ReceivedMessage,
  index: number,
): string {
  const downloads = files.map(
    ({ name, base64 }) =>
      `<p><a download="${escape(name)}" href="data:application/octet-stream;base64,${escape(base64)}">${escape(name)}</a></p>`,
  );
  return `<details${index === 0 ? " open" : ""}>
    <summary><time>${dateFormat(t, { timeStyle: "medium" }).format(at)}</time>${escape(t(heading))} <strong>${escape(subject ?? "")}</strong></summary>
    <pre>${escape(body)}</pre>${downloads.join("")}
  </details>`;
}
