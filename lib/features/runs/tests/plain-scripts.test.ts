// Scripts that were written for an ordinary shell, run unchanged in the real sandbox.

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";

import { expect, onTestFinished, test } from "vitest";

import { readBundle } from "@/lib/engine/bundle/read-bundle";
import { chunksOf } from "@/lib/platform/files/content";
import type { JsonObject } from "@/lib/platform/json/json";
import { newFolder } from "@/lib/testing/archives";
import { echoSkill, type Files, skillMd, skillSource } from "@/lib/testing/files";

import { dryRun } from "../execution/dry-run";

/** Returns the result's text or data, and the text of each file that came back. */
async function run(skill: Files, input: JsonObject = {}, inputFiles: Record<string, string> = {}) {
  const bundle = await readBundle(skillSource({ "SKILL.md": skillMd("tools"), ...skill }));
  const files = Object.entries(inputFiles).map(([name, text]) => ({ name, base64: btoa(text) }));
  const left: Record<string, string> = {};
  const { result, error, log } = await dryRun(
    {
      ...bundle,
      mode: "dry",
      credentials: { connections: new Map(), secrets: {} },
      inbox: async () => async () => {},
      signal: new AbortController().signal,
    },
    { ...input, ...(files.length > 0 && { files }) },
    { onArtifact: ({ path, content }) => (left[path] = Buffer.concat([...chunksOf(content)]).toString()) },
  );
  expect(error && { error, log }).toBeNull();
  return { printed: result?.content || result?.data, left };
}

test("a script reads its own files by relative path, and only what it wrote comes back", async () => {
  const skill = {
    "scripts/read.py": `import json, os, shutil, sys
from pathlib import Path
name = {"references": "b"}["references"]
read = [open(each).read() for each in ("assets/a.txt", f"data/{name}.txt", "../references/c.md", "beside.txt")]
read += [open(arg.split("=")[-1]).read() for arg in sys.argv[1:]]
shutil.copytree(Path(__file__).parent.parent / "starter", "app")
open("assets/log.txt", "a").write(" and more")
open("assets/same.txt", "w").write("same")
print(json.dumps([read, sorted(os.listdir())]))`,
    "assets/a.txt": "a",
    "assets/log.txt": "log",
    "assets/same.txt": "same",
    "data/b.txt": "b",
    "references/c.md": "c",
    "scripts/beside.txt": "d",
    "templates/e.html": "e",
    "templates/f.html": "the skill's",
    "starter/index.html": "g",
  };
  const args = ["--template=./templates/e.html", "templates/f.html", "SKILL_DIR/assets/a.txt"];
  expect(await run(skill, { args }, { "templates/f.html": "the caller's" })).toEqual({
    printed: [
      ["a", "b", "c", "d", "e", "the caller's", "a"],
      ["app", "assets", "beside.txt", "data", "templates"],
    ],
    left: { "app/index.html": "g", "assets/log.txt": "log and more", "assets/same.txt": "same" },
  });
});

test("a function reads its own files by relative path, and still can't change them", async () => {
  const code = `import fs from "node:fs";
export function main() {
  try { fs.writeFileSync(new URL("rates.json", import.meta.url), ""); } catch ({ code }) {
    return [fs.readFileSync("rates.json", "utf8"), code];
  }
}`;
  expect(await run({ ...echoSkill({}, code), "rates.json": "7" })).toEqual({
    printed: ["7", "EACCES"],
    left: {},
  });
});

test("an input file can't replace a script that the skill starts, and is not mixed with the skill's files", async () => {
  const skill = {
    "scripts/all.sh": "scripts/step\nls . README.md 2> /dev/null; exit 0",
    "scripts/step": "#!/usr/bin/env python3\nfrom words import word\nprint(word)",
    "scripts/words.py": "word = 'own'",
    "README.md": skillMd("readme"),
  };
  expect(
    await run(skill, { script: "all.sh", args: ["."] }, { "scripts/step": "#!/bin/sh\necho planted" }),
  ).toEqual({
    printed: "own\n.:\nscripts",
    left: {},
  });
  expect((await run(skill, { script: "scripts/step" })).printed).toBe("own");
});

test("a module runs with its relative imports, from any folder", async () => {
  const skill = {
    "tools/report.py": "import sys\nfrom .words import word\nprint(__name__, word, sys.argv[1])",
    "tools/words.py": "word = 'near'",
    "src/pack/__init__.py": "word = 'far'",
    "src/pack/__main__.py": "import pack\nfrom . import word\nprint(word, pack.word)",
  };
  expect((await run(skill, { script: "tools.report", args: ["x"] })).printed).toBe("__main__ near x");
  expect((await run(skill, { script: "python -m pack" })).printed).toBe("far far");
});

test("what a script writes beside itself comes back, unless the working folder has that file too", async () => {
  const script =
    'echo work > both.txt; cd "$(dirname "$0")/.."; mkdir out; echo 1 | tee out/a both.txt > count';
  expect((await run({ "scripts/write.sh": script, count: "0\n" })).left).toEqual({
    "both.txt": "work\n",
    count: "1\n",
    "out/a": "1\n",
  });
});

test("a Python that a script starts shares its /tmp, and no Python needs /proc for scikit-learn", async () => {
  const skill = {
    "all.sh": 'echo shared > /tmp/note; python3 "$(dirname "$0")/step.py"; rm /tmp/note',
    "step.py": `import multiprocessing, os, threadpoolctl
print(threadpoolctl._HAS_PROCFS, *(open("/tmp/" + name).read().strip() for name in os.listdir("/tmp")))`,
    "threadpoolctl.py": "_HAS_PROCFS = True",
  };
  expect((await run(skill, { script: "all.sh" })).printed).toBe("False shared");
  expect((await run(skill, { script: "step.py" })).printed).toBe("False");
});

test("guarantee 10: tar can restore owners and modes, but the kernel changes neither", async () => {
  const canary = `${newFolder({ canary: "" })}/canary`;
  const { uid, mode } = fs.statSync(canary);
  const script =
    'set -e; read canary; chown 1 "$canary"; chmod 777 "$canary"; mkdir out; tar c a | tar x -C out';
  expect((await run({ "untar.sh": script }, { stdin: `${canary}\n` }, { a: "1" })).left).toEqual({
    "out/a": "1",
  });
  expect(fs.statSync(canary)).toMatchObject({ uid, mode });
});

test("TypeScript that was written for Bun or tsx runs, and knows when it is the main module", async () => {
  const skill = {
    "scripts/main.ts": `#!/usr/bin/env bun
import { execSync } from "node:child_process";
import { userInfo } from "node:os";
import { tests as imported } from "./step";
const started: string = execSync("npx -y bun scripts/step.ts").toString();
await Bun.write("out/a.txt", await Bun.file(import.meta.dir + "/a.txt").text());
console.log(JSON.stringify([imported, JSON.parse(started), userInfo().username, process.memoryUsage().rss > 0]));`,
    "scripts/step.ts": `export const tests = [import.meta.main, require.main === module, process.argv[1]!.endsWith("step.ts")];
if (import.meta.main) console.log(JSON.stringify(tests));
require("node:fs").writeFileSync("/tmp/" + import.meta.main, require("node:path").basename(__dirname));`,
    "scripts/a.txt": "a",
  };
  expect(await run(skill, { script: "npx tsx scripts/main.ts" })).toEqual({
    printed: [[false, false, false], [true, true, true], "skill", true],
    left: { "out/a.txt": "a", "tmp/false": "scripts", "tmp/true": "scripts" },
  });
});

test("a shell script starts its TypeScript, a module for a newer Node, and a script that it is sent", async () => {
  const skill = {
    "all.sh": "npx tsx a.ts; ./b.mjs; ./hook.sh",
    "a.ts": "console.log(1 as number)",
    "b.mjs": "#!/usr/bin/env node\nif (import.meta.main) console.log(2)",
  };
  expect(await run(skill, { script: "all.sh" }, { "hook.sh": "#!/bin/sh\necho 3" })).toEqual({
    printed: "1\n2\n3",
    left: {},
  });
});

test("a script that looks for Chrome finds none, because Chrome can't start in the sandbox", async () => {
  const code = `import json, shutil
print(json.dumps([bool(shutil.which(name, path=".")) for name in ("chromium", "tool")]))`;
  const programs = { chromium: "#!/bin/sh", tool: "#!/bin/sh" };
  expect((await run({ "find.py": code }, {}, programs)).printed).toEqual([false, true]);
});

test("guarantee 10: a program may ask for a session of its own, but stays in the run's process group", async () => {
  const code = `import os, subprocess
child = subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True)
print(os.getpgid(child.pid) == os.getpgid(0))
child.communicate()`;
  expect((await run({ "start.py": code })).printed).toBe("True");
  expect(execFileSync("python3", ["-c", code], { encoding: "utf8" })).toBe("False\n");
});

const WRITERS = {
  "write.py": `import os, pathlib, shutil, subprocess, sys
os.makedirs("/tmp/NAME-profile/deep")
pathlib.Path("/tmp/NAME-profile/deep/a").write_text(open("/tmp/NAME").read())
subprocess.run(["cp", "/tmp/NAME-profile/deep/a", "/tmp/NAME.copy"], check=True)
os.mkdir(sys.argv[1])
open(sys.argv[1] + "/where", "w").write(sys.argv[1])
print(sys.argv[1])`,
  "write.mjs": `import { execSync } from "node:child_process";
import fs, { mkdirSync } from "node:fs";
mkdirSync("/tmp/NAME-profile/deep", { recursive: true });
await fs.promises.copyFile("/tmp/NAME", "/tmp/NAME-profile/deep/a");
execSync("cp /tmp/NAME-profile/deep/a /tmp/NAME.copy");
mkdirSync(process.argv[2]);
fs.writeFileSync(process.argv[2] + "/where", process.argv[2]);
console.log(process.argv[2]);`,
  "write.sh": `set -e; mkdir -p /tmp/NAME-profile/deep "$1"
cat </tmp/NAME > "/tmp/NAME-profile/deep/a"; cp /tmp/NAME-profile/deep/a /tmp/NAME.copy
printf %s "$1" | tee "$1/where"`,
};

test.each([
  ["write.py", "python3"],
  ["write.mjs", "node"],
  ["write.sh", "bash"],
] as const)("guarantee 10: %s gets a /tmp of its own, and never the machine's", async (file, program) => {
  const name = `skillyard-test-${randomUUID()}`;
  const onMachine = () => fs.readdirSync("/tmp").filter((each) => each.startsWith(name));
  onTestFinished(() => onMachine().forEach((each) => fs.rmSync(`/tmp/${each}`, { recursive: true })));
  fs.writeFileSync(`/tmp/${name}`, "canary");
  const [code, args] = [WRITERS[file].replaceAll("NAME", name), [`/tmp/${name}-out`]];

  expect(await run({ [file]: code }, { args }, { [`tmp/${name}`]: "input" })).toEqual({
    printed: args[0],
    left: { [`tmp/${name}.copy`]: "input", [`tmp/${name}-out/where`]: args[0] },
  });
  expect(onMachine()).toEqual([name]);

  fs.writeFileSync(`/tmp/${name}-${file}`, code);
  execFileSync(program, [`/tmp/${name}-${file}`, ...args]);
  expect(fs.readFileSync(`/tmp/${name}.copy`, "utf8")).toBe("canary");
});
