import { expect, test } from "vitest";

import { findScripts, resolveScript } from "./find-scripts";
import { scriptInputSchema } from "./scripts";

const scriptsOf = (files: Record<string, string>) =>
  findScripts(Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text) })));

test("scripts are found in any folder, but tests and material only if they are meant to be run", () => {
  const scripts = scriptsOf({
    "SKILL.md": "Copy templates/page.js. Run `node examples/demo.js`, then python3 test_writer.py.",
    "examples/demo.js": "",
    "examples/guarded.py": 'if __name__ == "__main__":\n    pass',
    "examples/snippet.py": "",
    "ooxml/scripts/pack.py": "",
    "scripts/VERSION": "1",
    "scripts/__init__.py": "",
    "scripts/brief": "#!/bin/sh",
    "scripts/main.py": "",
    "scripts/test_main.py": "",
    "scripts/test_writer.py": "",
    "templates/page.js": "",
  });
  expect(scripts).toEqual([
    "scripts/main.py",
    "examples/demo.js",
    "examples/guarded.py",
    "ooxml/scripts/pack.py",
    "scripts/brief",
    "scripts/test_writer.py",
  ]);
  expect(scriptInputSchema(scripts)).toMatchObject({
    properties: { script: { default: "scripts/main.py" } },
  });
});

test.each([
  ["python3 scripts/check.py", "scripts/check.py"],
  ["python -m scripts.check", "scripts/check.py"],
  ["scripts/check", "scripts/check.py"],
  ["npx -y bun ${SKILL_DIR}/scripts/check", "scripts/check.py"],
  ["uv run --with pypdf --python=3.12 python -u top.py", "top.py"],
  ["/usr/bin/python3.11 top.py", "top.py"],
  ["python -c top.py", undefined],
  ["check.py", "scripts/check.py"],
  ["SKILL_DIR/top.py", "top.py"],
  ["~/.claude/skills/pdf/top.py", "top.py"],
  ["<pdf-path>/scripts/check.py", "scripts/check.py"],
  ["ooxml/scripts/pack.py", "ooxml/scripts/pack.py"],
  ["python .\\scripts\\check.py", "scripts/check.py"],
  ["..\\other\\scripts\\check.py", undefined],
  ["pack.py", undefined],
  ["/etc/top.py", undefined],
  ["../other/scripts/check.py", undefined],
])("the script %s is %s", (written, script) => {
  const scripts = ["top.py", "scripts/check.py", "scripts/pack.py", "ooxml/scripts/pack.py"];
  expect(resolveScript(written, scripts)).toBe(script);
});
