import { expect, test } from "vitest";

import { checkBundle } from "@/lib/engine/bundle/check/check-bundle";
import { readBundle } from "@/lib/engine/bundle/read-bundle";
import { type Files, skillMd, skillSource } from "@/lib/testing/files";
import { setEnv } from "@/lib/testing/servers";

import { choosePackages } from "./choose-packages";

const bundleOf = (files: Files) =>
  readBundle(skillSource({ "SKILL.md": skillMd("a"), "scripts/other.py": "", ...files }));

/** The requests for the first file. */
async function requestsFor(files: Files) {
  const bundle = await bundleOf(files);
  return choosePackages(
    bundle,
    bundle.files.find(({ path }) => path === Object.keys(files)[0])!,
  );
}

/** Optional packages end with a question mark. */
async function chosenFor(files: Files): Promise<string> {
  return (await requestsFor(files))
    .flatMap(({ required, optional }) => [...required, ...optional.map((spec) => `${spec}?`)])
    .join(" ");
}

const python = (code: string, others: Files = {}) => ({ "scripts/a.py": code, ...others });
const node = (code: string, others: Files = {}) => ({ "scripts/a.mjs": code, ...others });

test.each<[string, Files, string]>([
  ["well-known names", python("import os, yaml as y\nfrom PIL import Image"), "pillow pyyaml"],
  ["no other name", python("import acme_billing, left_pad"), ""],
  ["a dotted name", python("from google import genai, acme"), "google-genai"],
  ["text and comments", python('"""\nimport yaml\n"""\n# import lxml\nx = "; import numpy"'), ""],
  ["an import after a regular expression", node('a.replace(/[/`]/g, "");\nimport "yaml";'), "yaml"],
  [
    "a program that npx starts",
    node('import { execSync } from "child_process";\nexecSync(`npx autocorrect-node --fix a.md`);'),
    "autocorrect-node?",
  ],
  ["npx in a list", python('import subprocess\nsubprocess.run(["npx", "-y", "svgo", "a.svg"])'), "svgo?"],
  ["npx in a shell", { "scripts/a.sh": "npx --yes prettier a.md\nnpx acme-tool\n# npx svgo" }, "prettier?"],
  ["a companion", python("import pandas"), "pandas openpyxl?"],
  ["a companion that the code calls for", python("import bs4\nparse(x, 'lxml')"), "beautifulsoup4 lxml?"],
  [
    "a guarded import",
    python("try:\n  import yaml\nexcept ImportError:\n  pass\nimport lxml"),
    "lxml pyyaml?",
  ],
  ["an import in a function", python("def f():\n  import yaml"), "pyyaml?"],
  ["an own module", python("import yaml", { "scripts/yaml.py": "import lxml" }), "lxml"],
  [
    "an own package",
    python("from lib import b", { "lib/b.py": "from . import c", "lib/c.py": "import lxml" }),
    "lxml",
  ],
  ["a module on a changed path", python("sys.path.append(x)\nimport yaml", { "vendor/yaml.py": "" }), ""],
  [
    "a namesake inside a package",
    python("sys.path\nimport docx", { "v/__init__.py": "", "v/docx.py": "" }),
    "python-docx",
  ],
  [
    "a declared build",
    python("import cv2", { "requirements.txt": "opencv-python==4.9" }),
    "opencv-python==4.9",
  ],
  [
    "another script's import",
    python("import json", { "scripts/b.py": "import numpy", "requirements.txt": "numpy" }),
    "",
  ],
  [
    "a shared list",
    python("import yaml", { "requirements.txt": "PyYAML\nnumpy\ngit+https://a.test/b" }),
    "PyYAML numpy?",
  ],
  [
    "its own inline metadata",
    python('# /// script\n# dependencies = ["x==1"]\n# ///\nimport x', {
      "scripts/b.py": '# /// script\n# dependencies = ["x==2", "y"]\n# ///',
    }),
    "x==1",
  ],
  [
    "a script that it starts",
    python("subprocess.run(['node', here / 'b.js'])", { "scripts/b.js": "require('docx')" }),
    "docx?",
  ],
  [
    "a shell's inline code",
    { "scripts/a.sh": "python3 -c 'import yaml'\npython -m pytest\nnode -e \"require('ms')\"" },
    "pytest? pyyaml? ms?",
  ],
  [
    "pyproject.toml",
    python("import x", {
      "pyproject.toml": '[project]\ndependencies = ["x>=2", "y"]\n[tool.uv.sources]\ny = { git = "a" }',
    }),
    "x>=2",
  ],
  [
    "Poetry's ranges",
    python("import x", { "pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.9"\nx = "^0.2.1"' }),
    "x>=0.2.1,==0.2.*",
  ],
  [
    "npm's names",
    node('import fs from "node:fs";\nimport { a } from "pdf-lib/x";\nimport b from "acme";'),
    "pdf-lib",
  ],
  ["a guarded require", node('try { if (a) {} require("sharp"); } catch {}\nrequire("ms");'), "ms sharp?"],
  [
    "JavaScript's text",
    node('// require("ms")\nconst a = `import b from "react"`;\nimport type { C } from "zod";'),
    "",
  ],
  ["an own file", node('import "./lib/b.js";', { "scripts/lib/b.ts": 'export * from "zod";' }), "zod"],
  [
    "a snippet's inline metadata",
    { "__snippet__.py": '# /// script\n# dependencies = ["x"]\n# ///\nimport x, lxml' },
    "lxml",
  ],
])("chooses for %s", async (_, files, expected) => {
  expect(await chosenFor(files)).toBe(expected);
});

test("an admin sets base packages, and switches the table off", async () => {
  setEnv("SKILLYARD_WELL_KNOWN_PACKAGES", "off");
  setEnv("SKILLYARD_PYTHON_PACKAGES", "PyYAML>=6,<7, acme[a,b],lxml==5");
  const files = python("import yaml, numpy, lxml", { "requirements.txt": "lxml==4" });
  expect(await chosenFor(files)).toBe("PyYAML>=6,<7 lxml==4 acme[a,b]?");
  expect(await chosenFor(python("import json"))).toBe("");
  setEnv("SKILLYARD_PYTHON_PACKAGES", "https://a.test/b.whl");
  await expect(chosenFor(files)).rejects.toThrow("must be package names");
});

test("only an import that nothing provides is a finding", async () => {
  const code =
    "import yaml, acme\ntry:\n  import speedy\nexcept (ImportError, OSError):\n  pass\ntry:\n  import vital\nfinally:\n  pass";
  const findings = await checkBundle(await bundleOf(python(code)));
  expect(findings.filter(({ rule }) => rule === "undeclared-dependency")).toMatchObject([
    { line: 1, message: { params: { name: "acme" } } },
    { line: 7, message: { params: { name: "vital" } } },
  ]);
});

test.each([
  [
    "uv.lock",
    '[[package]]\nname = "x"\nversion = "1.0"\nwheels = [{ url = "https://a.test", hash = "sha256:ab" }]',
  ],
  ["scripts/a.py.lock", '[[package]]\nname = "x"\nversion = "1.0"\nwheels = [{ hash = "sha256:ab" }]'],
  [
    "poetry.lock",
    '[[package]]\nname = "x"\nversion = "1.0"\nfiles = [{ file = "x.whl", hash = "sha256:ab" }]',
  ],
  ["pylock.toml", '[[packages]]\nname = "x"\nversion = "1.0"\nwheels = [{ hashes = { sha256 = "ab" } }]'],
  ["Pipfile.lock", '{"default": {"x": {"version": "==1.0", "hashes": ["sha256:ab"]}}}'],
])("%s gives versions and hashes, and nothing else", async (name, text) => {
  const withLock = (lock: string) => requestsFor(python("import lxml", { [name]: lock }));
  expect(await withLock(text)).toMatchObject([{ lock: "x==1.0 --hash=sha256:ab" }]);
  await expect(withLock(text.replace("1.0", "1.0\\n--index-url=a"))).rejects.toThrow(`${name} can't be read`);
});

test("a lock may differ by Python's version, and yields to a list that pins another version", async () => {
  const locked = (name: string, version: string, marker: string) =>
    `[[package]]\nname = "${name}"\nversion = "${version}"\nresolution-markers = ["${marker}"]\n`;
  const markers = ["python_full_version == '3.10.*'", "python_full_version >= '3.11'"] as const;
  const lock = locked("x", "1", markers[0]) + locked("x", "2", markers[1]) + locked("y", "1", markers[0]);
  expect(
    await requestsFor(python("import x", { "uv.lock": lock, "requirements.txt": "x==2\ny==3" })),
  ).toMatchObject([{ lock: `x==1; ${markers[0]}\nx==2; ${markers[1]}` }]);
});

test("package-lock.json loses its addresses, links and paths", async () => {
  const packages = {
    "node_modules/ms": { version: "2.0.0", resolved: "https://a.test/ms.tgz", integrity: "sha512-a" },
    "node_modules/a": { link: true, resolved: "../a" },
    "node_modules/b": { version: "1.0.0", dependencies: { c: "file:../c" } },
    "node_modules/../d": { version: "1.0.0" },
  };
  const [request] = await requestsFor(
    node('import "ms";', { "package-lock.json": JSON.stringify({ lockfileVersion: 3, packages }) }),
  );
  expect(JSON.parse(request!.lock).packages).toEqual({
    "": {},
    "node_modules/ms": { version: "2.0.0", integrity: "sha512-a" },
  });
});
