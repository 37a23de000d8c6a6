// The real pip and npm, against indexes that the tests make.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { expect, test } from "vitest";

import { readBundle } from "@/lib/engine/bundle/read-bundle";
import { newFolder, tarGz } from "@/lib/testing/archives";
import { withDatabase } from "@/lib/testing/database";
import { skillMd, skillSource } from "@/lib/testing/files";
import { offerWheels, startNpmRegistry } from "@/lib/testing/packages";
import { nodeSkill, pythonSkill, runnerOf } from "@/lib/testing/runs";

withDatabase();

test("Python packages, native ones too, are installed once with progress, and can't be changed", async () => {
  // One of Python's own compiled modules, packaged again, so that no compiler is needed.
  const compiled = execFileSync("python3", ["-c", "import _sqlite3; print(_sqlite3.__file__, end='')"], {
    encoding: "utf8",
  });
  const index = await offerWheels({
    fastdb: { "fastdb/__init__.py": "", [`fastdb/${path.basename(compiled)}`]: fs.readFileSync(compiled) },
    greet: { "greet.py": "WORD = '你好'" },
  });
  const code = `import greet
from fastdb import _sqlite3
if request:
    open(greet.__file__, "w")
return [greet.WORD, "fastdb" in _sqlite3.__file__, _sqlite3.complete_statement("select 1;")]`;
  const run = await runnerOf({
    ...pythonSkill({}, code),
    "requirements.txt": "\uFEFF# What it needs\r\nfastdb >= 1.0  # native\r\n\r\ngreet\r\n",
  });
  for (const { result, log } of await Promise.all([run(), run()])) {
    expect(result?.data).toEqual(["你好", true, true]);
    expect(log).toMatch(/Installing 2 Python packages[^]*Installed fastdb==1.0, greet==1.0/);
  }
  fs.rmSync(index, { recursive: true });
  expect(await run()).toMatchObject({ status: "succeeded", log: "" });
  expect((await run({ change: true })).error?.code).toBe("permission_denied");
  const folders = fs.readdirSync(path.join(process.env.SKILLYARD_HOME!, "packages"));
  expect(folders.filter((name) => /^(python|draft)-/.test(name))).toHaveLength(1);
  expect((await (await runnerOf(pythonSkill({ name: "other" }, "import greet")))()).error?.message).toContain(
    "No module named 'greet'",
  );
});

test("a script's inline metadata counts, also where a shell script starts it", async () => {
  await offerWheels({ greet: { "greet.py": "WORD = 'hello'" } });
  const run = await runnerOf({
    "SKILL.md": skillMd("inline"),
    "scripts/say.py":
      '# /// script\n# requires-python = ">=3.9"\n# dependencies = [\n#   "greet==1.0",\n# ]\n# ///\nimport greet\nprint(greet.WORD)',
    "scripts/all.sh": 'python3 "$(dirname "$0")/say.py" && node -p "6 * 7"',
  });
  expect((await run({ script: "scripts/say.py" })).result?.content).toBe("hello");
  expect((await run({ script: "scripts/all.sh" })).result?.content).toBe("hello\n42");
});

test("a package that would have to be built is refused, and its code doesn't run", async () => {
  const canary = path.join(newFolder(), "built");
  await offerWheels(
    {},
    { "source-1.0.tar.gz": await tarGz({ "source-1.0/setup.py": `open(${JSON.stringify(canary)}, "w")` }) },
  );
  const run = await (await runnerOf({ ...pythonSkill({}, "pass"), "requirements.txt": "source" }))();
  expect(run).toMatchObject({
    error: { code: "dependency_error" },
    log: expect.stringContaining("No matching distribution found for source"),
  });
  expect(fs.existsSync(canary)).toBe(false);
});

test("npm packages, native ones too, are installed with none of their scripts or the skill's", async () => {
  const canary = path.join(newFolder(), "ran");
  const scripts = { preinstall: `touch ${canary}`, postinstall: `touch ${canary}` };
  await startNpmRegistry({
    eager: {
      "package.json": JSON.stringify({ name: "eager", version: "1.0.0", scripts }),
      "index.js": "exports.n = -7;",
    },
  });
  const code = `const [{ default: koffi }, { n }] = [await import("koffi"), await import("eager")];
    return koffi.load("libc.so.6").func("int abs(int)")(n);`;
  const run = await runnerOf({
    ...nodeSkill({}, code),
    "package.json": JSON.stringify({ scripts, dependencies: { koffi: "*", eager: "^1" } }),
    ".npmrc": "ignore-scripts=false",
  });
  expect(await run()).toMatchObject({
    error: null,
    result: { data: 7 },
    log: expect.stringContaining("Fetched eager-1.0.0"),
  });
  expect(fs.existsSync(canary)).toBe(false);
});

test.each([
  ["requirements.txt", "--index-url https://example.com/simple"],
  ["requirements.txt", "-r other.txt"],
  ["requirements.txt", "greet --no-binary greet"],
  ["requirements.txt", "greet; os_name == 'posix' --config-settings x"],
  ["requirements.txt", "greet @ https://example.com/greet.tar.gz"],
  ["requirements.txt", "./vendor/greet"],
  ["requirements.txt", "greet-1.0.tar.gz"],
  ["requirements.txt", "greet==${SKILLYARD_SECRET}"],
  ["package.json", '{"dependencies": {"a": "github:someone/a"}}'],
  ["package.json", '{"dependencies": {"a": "file:../.."}}'],
])("%s with %s is cataloged, and can't run", async (file, text) => {
  const { manifest } = await readBundle(
    skillSource({ "SKILL.md": skillMd("a"), "run.sh": "", [file]: text }),
  );
  expect(manifest.needs).toMatchObject({
    flaw: { key: "package_entry_unsupported" },
    packages: { python: [] },
  });
});

test("what pip freeze and pip-compile write is read", async () => {
  const text =
    'Pillow[webp]>=10,<12\ntzdata==2026.1 ; sys_platform == "linux" \\\n    --hash=sha256:ab12\n    # via pandas\n';
  const { manifest } = await readBundle(
    skillSource({
      "SKILL.md": skillMd("a"),
      "scripts/a.py": "",
      "scripts/requirements.txt": Buffer.from(`\uFEFF${text}`, "utf16le"),
    }),
  );
  expect(manifest.needs.packages.python).toEqual([
    "Pillow[webp]>=10,<12",
    'tzdata==2026.1 ; sys_platform == "linux" --hash=sha256:ab12',
  ]);
});
