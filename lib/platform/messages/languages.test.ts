import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { afterAll, expect, test, vi } from "vitest";

import { writeFiles } from "@/lib/testing/files";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "languages-"));
vi.stubEnv("SKILLYARD_LANGUAGES", folder);
afterAll(() => fs.rmSync(folder, { recursive: true }));

/** The files are read once, so each test loads the module anew. */
async function withFiles(files: Record<string, string>) {
  writeFiles(folder, files);
  vi.resetModules();
  return import("./languages");
}

test("a half-translated file shows English for the rest, and is listed under its language's name", async () => {
  const french = { language_name: "TODO: English", Runs: "Exécutions", Tasks: "TODO: Tasks" };
  const { listLanguages, translatorFor } = await withFiles({ "fr.json": JSON.stringify(french) });
  const t = translatorFor("fr");
  expect([t("Runs"), t("Tasks"), t("Usage")]).toEqual(["Exécutions", "Tasks", "Usage"]);
  expect(listLanguages().map(({ name }) => name)).toEqual(["English", "简体中文", "français"]);
});

test.each([
  ['{"Runs": {"one": "a"}}', 'the value of "Runs" must be text'],
  ["[]", "it must be an object"],
])("a broken file is named, with its fault: %s", async (text, fault) => {
  const { listLanguages } = await withFiles({ "fr.json": text });
  expect(listLanguages).toThrow(`fr.json can't be read (${fault})`);
});
