import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { expect, test } from "vitest";

import { removeFolder } from "./folder-contents";

test("a folder is removed even if a name in it isn't UTF-8, as from a zip archive in GBK", async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-test-"));
  fs.writeFileSync(Buffer.concat([Buffer.from(`${folder}/`), Buffer.of(0xd6, 0xd0, 0xce, 0xc4)]), "");
  await removeFolder(folder);
  expect(fs.existsSync(folder)).toBe(false);
});
