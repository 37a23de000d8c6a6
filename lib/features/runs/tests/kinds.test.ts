// Each kind of skill, from publishing to its result, in the real sandbox.

import fs from "node:fs";
import path from "node:path";

import { expect, test } from "vitest";

import { newFolder } from "@/lib/testing/archives";
import { withDatabase } from "@/lib/testing/database";
import { echoSkill, skillMd } from "@/lib/testing/files";
import { runnerOf } from "@/lib/testing/runs";

withDatabase();

test("a skill with no manifest runs the script that is named, and its arguments stay text", async () => {
  const run = await runnerOf({
    "SKILL.md": skillMd("tools"),
    "scripts/echo.py": "import json, sys\nprint(json.dumps([sys.argv[1:], sys.stdin.read()]))",
    "scripts/shout.sh": 'printf "%s " "$1"; tr a-z A-Z | sort',
    "scripts/_private.py": "",
    "assets/sample.js": "",
  });
  const args = ["{{ input.stdin }}", "$(id); 你好", ""];
  expect((await run({ script: "scripts/echo.py", args })).result?.data).toEqual([args, ""]);
  expect((await run({ script: "scripts/shout.sh", args: [args[1]!], stdin: "b\na\n" })).result?.content).toBe(
    "$(id); 你好 A\nB",
  );
  for (const script of [
    "./scripts/echo.py",
    "{baseDir}/scripts/echo.py",
    "${CLAUDE_SKILL_DIR}/scripts/echo.py",
  ])
    expect((await run({ script, args: ["--table={baseDir}/assets/sample.js"] })).result?.data).toEqual([
      [expect.stringMatching(/^--table=\/.*\/skill\/assets\/sample\.js$/)],
      "",
    ]);
  await expect(run({ script: "../scripts/_private.py" })).rejects.toThrow(
    'Must be one of: "scripts/echo.py", "scripts/shout.sh". To start another program',
  );
});

test("guarantee 10: a shell script and the programs that it starts are jailed", async () => {
  const canary = path.join(newFolder({ "canary.txt": "canary" }), "canary.txt");
  const run = await runnerOf({
    "SKILL.md": skillMd("peek"),
    "peek.sh":
      'echo own > file; cat file; read real; for at in "$1" "$real"; do cat "$at"; echo changed > "$at"; done; exit 0',
  });
  // An argument under /tmp is redirected, and standard input is not.
  expect(await run({ args: [canary], stdin: canary })).toMatchObject({
    result: { content: "own" },
    log: expect.stringContaining("Permission denied"),
  });
  expect(fs.readFileSync(canary, "utf8")).toBe("canary");
});

test("a TypeScript function runs with its own modules, and an error names its own file and line", async () => {
  const run = await runnerOf({
    ...echoSkill({ executor: { entrypoint: "src/index.ts:main" } }),
    "src/index.ts": `import { twice, type Input } from "./maths";
import { Unit } from "../lib/units.js";
const start: number = await Promise.resolve(1);
export function main({ n }: Input) {
  if (!n) throw new Error("No number");
  return [start, twice(n), Unit.Kilogram] satisfies unknown[];
}`,
    "src/maths/index.ts":
      "export interface Input { n: number }\nexport const twice = (n: number): number => n * 2;",
    "lib/units.ts": 'export enum Unit { Kilogram = "kg" }',
    "unused.ts": "this is not { TypeScript",
  });
  expect((await run({ n: 21 })).result?.data).toEqual([1, 42, "kg"]);
  expect((await run()).error?.message).toBe("Error: No number (src/index.ts, line 5)");
});

test("the run has the converted input, and says what was changed", async () => {
  const run = await runnerOf(
    echoSkill({ parameters: { kg: { type: "number" }, speed: { type: "string", default: "slow" } } }),
  );
  expect(await run({ kg: "2.5" })).toMatchObject({
    result: { data: { kg: 2.5, speed: "slow" } },
    adjustments: [
      { field: "kg", change: "converted", from: "2.5" },
      { field: "speed", change: "default" },
    ],
  });
});

test("a script's output is not lost when it fails, and shell idioms work", async () => {
  const run = await runnerOf({
    "SKILL.md": skillMd("lint"),
    "lint.sh":
      'cat /dev/stdin > /dev/stdout; echo warning > /dev/stderr; timeout 0.1 sleep 9; echo "rc $?"; exit 1',
    "id.py":
      'import getpass, mimetypes\nassert getpass.getuser() and mimetypes.guess_type("a.pdf")[0]\nprint(10**19 + 1)',
  });
  expect(await run({ script: "lint.sh", stdin: "3 problems\n" })).toMatchObject({
    error: { message: "The skill exited with code 1." },
    log: expect.stringMatching(/^(?=[^]*warning)(?=[^]*3 problems)(?=[^]*rc 124)/),
  });
  expect((await run({ script: "id.py" })).result?.content).toBe("10000000000000000001");
});
