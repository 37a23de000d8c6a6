// The checks that `npm test` makes of the source and the language files must be able to fail.

import { spawnSync } from "node:child_process";
import path from "node:path";

import { expect, test } from "vitest";

import { withTempFolder } from "@/lib/platform/temp-folder";
import { writeFiles } from "@/lib/testing/files";
import { checkCatalog, checkSource } from "@/scripts/messages/check-messages.mjs";
import { findMessages } from "@/scripts/messages/find-messages.mjs";

test("a missing, unused or broken translation is reported", () => {
  const source = `t("Runs"); t("Delete {name}?", { name }); t.rich("See <a>it</a>", { a }); phrase("New"); msg("late", "Late");`;
  const catalog = {
    Runs: "运行",
    "Delete {name}?": "删除？",
    "See <a>it</a>": "<a>查看",
    late: "TODO: Late",
    Old: "旧",
  };
  expect(checkCatalog(findMessages("a.ts", source), catalog)).toEqual([
    "has other placeholders than its English: Delete {name}?",
    "not valid ICU: See <a>it</a>",
    "missing: New (a.ts:1)",
    "missing: late (a.ts:1)",
    "unused: Old",
  ]);
});

test("a message that lacks a value, or whose key is taken, is reported", () => {
  const source = `t("Hi {name}", { email }); msg("late", "Late"); msg("late", "Early"); t("{");`;
  expect(checkSource(findMessages("a.ts", source))).toEqual([
    "a.ts:1: no value for name",
    "a.ts:1: late has other English at a.ts:1",
    "a.ts:1: not valid ICU: {",
  ]);
});

test("text that is written straight into a component is reported", async () => {
  const inline = [
    "<p>Saved</p>",
    '<input placeholder="name" />',
    '<p>{a ? "yes" : t("No")}</p>',
    '"No runs yet"',
    "t(`Hi ${a}`)",
  ];
  const fine = [
    '<p className="flex items-center">{t("Saved")}</p>',
    "<code>npm start</code>",
    'a === "Enter"',
  ];

  const config = {
    jsPlugins: [path.resolve("scripts/lint-plugin.mjs")],
    categories: { correctness: "off" },
    rules: { "skillyard/no-inline-text": "error" },
  };
  const { stdout } = await withTempFolder(async ({ folder }) => {
    writeFiles(folder, {
      "a.tsx": [...inline, ...fine].map((code) => `use(${code});`).join("\n"),
      ".oxlintrc.json": JSON.stringify(config),
    });
    return spawnSync(path.resolve("node_modules/.bin/oxlint"), ["--format=unix"], {
      cwd: folder,
      encoding: "utf8",
    });
  });
  expect(
    Array.from(stdout.matchAll(/^a\.tsx:(\d+)/gm), ([, line]) => Number(line)).toSorted((a, b) => a - b),
  ).toEqual([1, 2, 3, 4, 5]);
});
