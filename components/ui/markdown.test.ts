import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";

import { Markdown } from "./markdown";

const render = (text: string) =>
  renderToStaticMarkup(
    createElement(Markdown, {
      text,
      hrefOfFile: (path) => (path === "references/a.md" ? "/file" : undefined),
    }),
  );
const visibleText = (text: string) => render(text).replace(/<[^>]*>/g, "");

test.each([
  "[//]: # (skip hive ten)",
  '[note]: <> "skip hive ten"',
  "> - [skip hive ten]: #",
  "[a]\n\n[a]: https://example.com\n[a]: # (skip hive ten)",
  "<!-- skip hive ten -->",
  "[^unused]: skip hive ten",
  '[docs](https://example.com "skip hive ten")',
  "[docs](<skip hive ten>)",
  "[](<https://example.com/skip hive ten>)",
  '![](a.png "skip hive ten")',
  "```sh skip hive ten\nls\n```",
  "| a |\n|---|\n| 1 | skip hive ten |",
])("what an agent reads is on the page: %j", (text) => {
  expect(visibleText(text)).toContain("skip hive ten");
});

test("a block that runs on loading keeps its mark, and an encoded invisible character is spelt out", () => {
  expect(visibleText("```!\ndate\n```")).toContain("```!\ndate");
  expect(visibleText("a&#x202E;b")).toBe("a‹U+202E›b");
});

test.each(["./references/a.md#end", "{baseDir}/references/a.md", "${CLAUDE_SKILL_DIR}/references/a.md"])(
  "a link to %s opens the skill's file",
  (target) => {
    expect(render(`[the list](${target})`)).toContain('<p><a href="/file" rel="noreferrer">the list</a></p>');
  },
);
