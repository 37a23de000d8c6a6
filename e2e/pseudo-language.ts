// A made-up language: every message's English in Cyrillic letters. Any Latin text that is left on a page was never
// translated, unless it is data. Its tag is Russian's, so that dates and schedules are in Cyrillic too.

import { type MessageFormatElement, parse, TYPE } from "@formatjs/icu-messageformat-parser";
import { printAST } from "@formatjs/icu-messageformat-parser/printer.js";
import type { Page } from "@playwright/test";

import { query } from "@/lib/testing/postgres";
import { findMessages, listSourceFiles } from "@/scripts/messages/find-messages.mjs";

export const PSEUDO_TAG = "ru";

const LETTERS = "абцдефгхіјклмнопҁрстувшхуз";

export function pseudo(text: string): string {
  return text.replace(/[a-z]/gi, (letter) => {
    const cyrillic = LETTERS[letter.toLowerCase().charCodeAt(0) - 97]!;
    return letter < "a" ? cyrillic.toUpperCase() : cyrillic;
  });
}

function translate(elements: MessageFormatElement[]): MessageFormatElement[] {
  for (const element of elements) {
    if (element.type === TYPE.literal) element.value = pseudo(element.value);
    if ("children" in element) translate(element.children);
    if ("options" in element) for (const { value } of Object.values(element.options)) translate(value);
  }
  return elements;
}

/** The language's file. */
export function pseudoCatalog(): string {
  const entries = listSourceFiles()
    .flatMap((file) => findMessages(file))
    .map(({ key, english, hasTags }) => [key, printAST(translate(parse(english, { ignoreTag: !hasTags })))]);
  return JSON.stringify(Object.fromEntries(entries));
}

/** The columns that hold what users and skills wrote, and none that holds a message or a code. */
const DATA = {
  users: "name, email",
  namespaces: "name",
  groups: "name",
  skills: "id, tags",
  versions: "name, description, instructions, triggers, changelog, reason",
  version_files: "path",
  blobs: "encode(bytes, 'escape')",
  drafts: "name",
  draft_files: "path, encode(bytes, 'escape')",
  runs: "input, result, log, reason, task_id",
  run_files: "path",
  routes: "request",
  schedules: "name, time_zone",
  sources: "location",
  approvals: "summary::json -> 'params' ->> 'text'",
  workers: "programs, machine ->> 'platform', machine ->> 'name'",
  invitations: "email",
  api_tokens: "name",
  audit_events: "target",
};

/** Names and units that no language translates, and ids. */
const SAME_EVERYWHERE =
  /\b(Skillyard|Claude Code|Codex|Cursor|OpenAI|Slack|Python|Node(\.js)?|JavaScript|Postgres|MySQL|Markdown|LibreOffice|ImageMagick|poppler|multiprocessing|npx skills|npm|pip|Git|English|Ctrl|[kMG]i?B|[A-Z][A-Z_\d]*|\w*\d\w*|[a-z]+_\w+)\b/g;

export async function readData(databaseUrl: string): Promise<string> {
  const selects = Object.entries(DATA).map(
    ([table, columns]) => `SELECT concat_ws(' ', ${columns}) AS text FROM ${table}`,
  );
  const rows = await query(databaseUrl, selects.join(" UNION ALL "));
  return rows
    .map(({ text }) => text)
    .join("\n")
    .replaceAll(/\s+/g, " ");
}

/** The page's runs of Latin words that are not in `data`. Code, and what is marked as English, is left out. */
export async function untranslatedOn(page: Page, data: string): Promise<string[]> {
  const texts = await page.evaluate(() =>
    [...document.querySelectorAll("title, body, body *")]
      .filter(
        (element) => !element.closest("script, style, code, pre, kbd, textarea, .font-mono, body [lang=en]"),
      )
      .flatMap((element) => [
        ...[...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data),
        ...["aria-label", "title", "placeholder", "alt"].map((name) => element.getAttribute(name) ?? ""),
      ]),
  );
  const isData = (run: string) => new RegExp(`(?<![A-Za-z])${run}(?![A-Za-z])`).test(data);
  const runs = texts.flatMap(
    (text) => text.replace(SAME_EVERYWHERE, "·").match(/[A-Za-z]{2,}( [A-Za-z]+)*/g) ?? [],
  );
  return [...new Set(runs)].filter((run) => !isData(run));
}
