import fs from "node:fs";

import { expect, test } from "vitest";

test("what every run loads inside the jail is free of the message library", () => {
  const bundles = fs
    .readdirSync("dist/sandbox", { recursive: true, encoding: "utf8" })
    .filter((file) => /\.[cm]js$/.test(file));
  expect(bundles).toContain("runtime/preload.cjs");
  expect(
    bundles.filter((file) => fs.readFileSync(`dist/sandbox/${file}`, "utf8").includes("IntlMessageFormat")),
  ).toEqual([]);
});
