import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";

import { expect, test } from "vitest";

import { Mask } from "./mask";

test.each(["api", "user", "admin"])("a secret is masked inside the Basic login of %s", (user) => {
  const login = Buffer.from(`${user}:made-up-secret-value`).toString("base64");
  expect(new Mask(["made-up-secret-value"]).text(login)).toMatch(/^[\w+/]{1,12}\[secret\][\w+/=]{0,4}$/);
});

test("a file holds a secret in UTF-16 and inside an archive too", async () => {
  const script = `import io, sys, zipfile
out = io.BytesIO()
with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive: archive.writestr("word/document.xml", sys.argv[1])
sys.stdout.buffer.write(out.getvalue())`;
  const mask = new Mask(["made-up-secret-value"]);
  for (const [word, holds] of [
    ["secret", true],
    ["public", false],
  ]) {
    const text = `key: made-up-${word}-value\n`.repeat(20);
    const files = [
      Buffer.from(text, "utf16le"),
      gzipSync(text),
      execFileSync("python3", ["-c", script, text]),
    ];
    expect(await Promise.all(files.map((file) => mask.containsSecret(file)))).toEqual([holds, holds, holds]);
  }
});
