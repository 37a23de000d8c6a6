import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { expect, test } from "vitest";

import { newFolder } from "@/lib/testing/archives";

test.each<[string, object | undefined, number, string]>([
  ["fix", undefined, 0, "fixed a.md\n"],
  ["fix-node", { fix: "cli.js" }, 0, "fixed a.md\n"],
  ["two-programs", { fix: "cli.js", other: "other.js" }, 127, ""],
  ["no-program", undefined, 127, ""],
])(
  "npx starts a program by its name, or by its package's if it has no other: %s",
  (name, bin, status, stdout) => {
    const root = newFolder({
      "node_modules/.bin/fix": '#!/bin/sh\necho "fixed $1"',
      [`node_modules/${name}/package.json`]: JSON.stringify({ name, bin }),
    });
    fs.chmodSync(path.join(root, "node_modules/.bin/fix"), 0o755);
    const result = spawnSync(path.join(import.meta.dirname, "runtime/bin/npx"), ["-y", name, "a.md"], {
      env: { ...process.env, HOME: path.join(root, "home") },
      encoding: "utf8",
    });
    expect(result).toMatchObject({ status, stdout });
  },
);
