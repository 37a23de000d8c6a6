import fs from "node:fs";

import { describe, expect, onTestFinished, test } from "vitest";

import { type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { LIMITS } from "@/lib/platform/limits";
import { jailed, jailedWithFiles, python, noticesOf } from "@/lib/testing/sandbox";

import { RunLog } from "./run-log";
import { testSandbox } from "./self-test";

const isAlive = (pid: string) => fs.existsSync(`/proc/${pid}/cwd`);

describe("ordinary code works", () => {
  test("Python with its own modules, the standard library and async", async () => {
    const code = `
import asyncio, dataclasses, hashlib, sqlite3, ssl, tempfile, zoneinfo
from helpers.words import GREETING
@dataclasses.dataclass
class Reply:
    text: "str"
async def main(request):
    await asyncio.sleep(0)
    print("日志")
    with tempfile.NamedTemporaryFile() as file:
        return [Reply(GREETING + request["name"]).text, sqlite3.connect(file.name).execute("select 1").fetchone()]`;
    const outcome = await jailed("a.py", code, {
      input: { name: "世界" },
      files: { "helpers/words.py": 'GREETING = "你好 "' },
    });
    expect(outcome).toEqual({ value: ["你好 世界", [1]], log: "日志\n" });
  });

  test.each([
    ["a.mjs", 'import { twice } from "./lib.cjs"; export const main = async ({ n }) => twice(n);'],
    ["a.js", 'import { twice } from "./lib.cjs"; export const main = ({ n }) => twice(n);'],
    ["a.js", 'module.exports = { main: ({ n }) => require("./lib.cjs").twice(n) };'],
  ])("JavaScript in %s: case %#", async (file, code) => {
    const outcome = await jailed(file, code, {
      input: { n: 21 },
      files: { "lib.cjs": "exports.twice = (n) => n * 2;" },
    });
    expect(outcome.value).toBe(42);
  });

  test("a script gets its arguments as text, never through a shell, and its output is the result", async () => {
    const executor = { function: null, args: ["--to", "{{ input.to }}"], stdin: "{{ input.text }}" };
    const input = { to: "$(id); {{ input.text }}", text: "hello" };
    const outcome = await jailed("a.py", "import sys\nprint(sys.argv[2], sys.stdin.read())", {
      executor,
      input,
    });
    expect(outcome.text).toBe("$(id); {{ input.text }} hello");
  });
});

test.each([
  ["a.py", python("import math", 'return [math.factorial(25), request["id"] + 1, str(request["fine"])]')],
  [
    "a.mjs",
    "export const main = ({ id, fine }) => [15511210043330985984000000n, id + 1n, JSON.stringify([id, fine]).slice(21, -1)];",
  ],
])("%s computes with long numbers", async (file, code) => {
  const input = parseJson('{"id": 1234567890123456789, "fine": 1.000000000000000001}') as JsonObject;
  expect(stringifyJson((await jailed(file, code, { input })).value)).toBe(
    '[15511210043330985984000000,1234567890123456790,"1.000000000000000001"]',
  );
});

test("JavaScript copies and writes long numbers that arrive in the middle of an expression", async () => {
  const answer = '[{"2025":33.3333333333333333,"2024":1234567890123456789}]';
  const call = async () => parseJson(answer);
  const code = `export async function main(_, { state }) {
    const loop = {};
    loop.self = loop;
    return [
      JSON.stringify(await state.get("rows")),
      String(structuredClone(await state.get("rows"))[0][2025]),
      JSON.stringify(loop, (key, value) => (key ? "seen" : value)),
    ];
  }`;
  const { value } = await jailed("a.mjs", code, { call });
  expect(value).toEqual([answer, "33.3333333333333333", '{"self":"seen"}']);
});

test("a script's JSON with NaN in it is kept as text, and the run's notice names the field", async () => {
  const log = new RunLog();
  const code = 'import json; print(json.dumps({"note": "NaN", "rows": [{"mean": float("nan")}]}))';
  const { text } = await jailed("a.py", code, { executor: { function: null }, log });
  expect(text).toBe('{"note": "NaN", "rows": [{"mean": NaN}]}');
  expect(noticesOf(log)).toEqual([expect.stringContaining("rows.0.mean is NaN")]);
});

test("in Python a long fraction works where a float would, and keeps its digits", async () => {
  const code = python(
    "import json",
    'mean = request["mean"]',
    "return [json.dumps([mean], default=str), round(mean, 2) * 1.5, f'{0.5 + mean:.1f}']",
  );
  const { value } = await jailed("a.py", code, {
    input: parseJson('{"mean": 33.3333333333333333}') as JsonObject,
  });
  expect(value).toEqual(["[33.3333333333333333]", 49.995, "33.8"]);
});

test("a shell script with Windows line ends runs, and so does one that it sources, while data stays as it is", async () => {
  const code =
    '\uFEFF#!/usr/bin/env bash\r\nset -euo pipefail\r\ncd "${0%/*}"\r\n. ./lib.sh\r\nsource "$(dirname "$0")/rates.conf" && read -r row < rows.csv\r\necho $((SIX * RATE + ${#row}))\r\n';
  const files = { "lib.sh": "SIX=6\r\n", "rates.conf": "RATE=1\r\n", "rows.csv": "\r\n" };
  expect(await jailed("a.sh", code, { executor: { function: null }, files, maySpawn: true })).toMatchObject({
    value: 7,
  });
});

test.each([
  ["python3 -c 'import no_such_package'", "requirements.txt"],
  ["node -e 'require(\"no-such-package\")'", "package.json"],
  ["echo 'Run: pip install openpyxl'; exit 1", "requirements.txt"],
  ["if true; then", "bug in the skill's code"],
  ["truncate -s 200M a; exit $?", "smaller files"],
  ["echo 'Faster with: pip install orjson'; echo 'No such account'; exit 1", "Check the input"],
])("the advice fits a shell script that fails: %s", async (code, advice) => {
  const { failure } = await jailed("a.sh", code, { executor: { function: null }, maySpawn: true });
  expect(failure.advice).toContain(advice);
});

describe("a run ends as it would outside, before its files are collected", () => {
  const late = 'time.sleep(0.1), open("out", "w").write("x" * 18890)';
  test.each([
    [
      "a.mjs",
      "main",
      'import fs from "node:fs"; export function main() { const out = fs.createWriteStream("out"); for (let n = 0; n < 1889; n++) out.write("x".repeat(10)); out.end(); }',
    ],
    [
      "a.py",
      "main",
      'import csv\nout = csv.writer(open("out", "w"))\ndef main(request):\n    out.writerows([["x" * 8]] * 1889)',
    ],
    [
      "a.py",
      null,
      'import csv\nout = csv.writer(open("out", "w"))\ndef write():\n    out.writerows([["x" * 8]] * 1889)\nwrite()',
    ],
    ["a.py", "main", python("import atexit", `atexit.register(lambda: (${late}))`)],
    [
      "a.py",
      "main",
      python(
        "import skillyard",
        `threading.Thread(target=lambda: (time.sleep(0.1), skillyard.state.get("a"), ${late})).start()`,
      ),
    ],
    [
      "a.py",
      "main",
      'class Report:\n    def __del__(self, open=open):\n        with open("out", "w") as out: out.write("x" * 18890)\nreport = Report()\ndef main(request): pass',
    ],
    ["a.sh", null, "(sleep 0.2; printf %18890s) > out &"],
  ])("%s: case %#", async (file, name, code) => {
    const options = { executor: { function: name }, maySpawn: file === "a.sh", call: async () => null };
    const { failure, artifacts } = await jailedWithFiles(file, code, options);
    expect([failure, artifacts[0]?.content.size]).toEqual([undefined, 18_890]);
  });

  test.each(["main", null])("a zip that a preloaded module still refers to is closed: %s", async (name) => {
    const code = `import json, zipfile
json.JSONEncoder.default = lambda self, value: str(value)
archive = zipfile.ZipFile("out.zip", "w")
archive.writestr("a.txt", "xx")
def main(request): pass`;
    const { artifacts } = await jailedWithFiles("a.py", code, { executor: { function: name } });
    // The record that ends a zip's directory.
    expect(artifacts[0]!.content.read().includes("PK\u0005\u0006")).toBe(true);
  });

  test("one that never ends times out, and says why", async () => {
    const code = "export function main() { setInterval(() => {}, 100); return 1; }";
    const { failure } = await jailed("a.mjs", code, { executor: { timeoutSeconds: 2 } });
    expect(failure).toMatchObject({ code: "timeout", message: expect.stringContaining("had returned") });
  });
});

describe("a failure is one line, with no stack", () => {
  test.each([
    [
      "a.py",
      python('raise ValueError("no such invoice")'),
      "skill_error",
      "ValueError: no such invoice (a.py, line 3)",
    ],
    [
      "a.mjs",
      'export function main() {\nthrow new RangeError("too far"); }',
      "skill_error",
      "RangeError: too far (a.mjs, line 2)",
    ],
    ["a.py", "def other(): pass", "skill_error", "a.py has no function named main"],
    ["a.py", python("sys.exit(3)"), "skill_error", "exited with code 3"],
    ["a.mjs", "export const main = () => process.exit(0);", "skill_error", "without returning a result"],
    ["a.py", python('return {"totals": {7: 1, "7": 2}}'), "invalid_output", "result.totals has two keys"],
    ["a.py", python('open("a", "w").truncate(2 * 10**8)'), "disk_limit", "100 MB"],
    [
      "a.mjs",
      'import fs from "node:fs"; fs.ftruncateSync(fs.openSync("a", "w"), 2e8);',
      "disk_limit",
      "100 MB",
    ],
    ["a.py", python("return {1, 2}"), "invalid_output", "not JSON"],
    [
      "a.py",
      python('return {"rows": [{"mean": float("nan")}]}'),
      "invalid_output",
      "result.rows.0.mean is NaN",
    ],
    ["a.mjs", "export const main = () => ({ id: 2 ** 60 });", "invalid_output", "result.id has more digits"],
    [
      "a.mjs",
      'export const main = (_, { webhook }) => webhook.send("a", { id: 2 ** 60 });',
      "skill_error",
      "body.id has more digits",
    ],
    [
      "a.mjs",
      'export function main() { setTimeout(() => { throw new Error("late"); }, 20); return 1; }',
      "skill_error",
      "late",
    ],
    ["a.mjs", "export const main = () => ({ mean: 0 / 0 });", "invalid_output", "result.mean is NaN"],
    ["a.py", python('os.write(3, b"rubbish\\n")'), "invalid_output", "not valid JSON"],
  ])("%s: case %#", async (file, code, errorCode, message) => {
    const { failure, log } = await jailed(file, code);
    expect(failure).toMatchObject({ code: errorCode, message: expect.stringContaining(message) });
    expect(log).toBe("");
  });
});

describe("limits", () => {
  test.each([
    ["a.py", python("while True: pass")],
    ["a.mjs", "export const main = () => new Promise(() => setInterval(() => {}, 100));"],
  ])("%s is stopped at its timeout", async (file, code) => {
    expect((await jailed(file, code, { executor: { timeoutSeconds: 1 } })).failure.code).toBe("timeout");
  });

  test.each([
    ["a.py", python("kept = [bytearray(10**7) for _ in range(100)]", "time.sleep(60)")],
    ["a.mjs", "export function main() { const kept = Buffer.alloc(4e8, 1); while (kept) {} }"],
    [
      "a.mjs",
      "export function main() { const kept = []; for (let i = 0; i < 300; i++) kept.push(Array(1e5).fill(i)); while (kept) {} }",
    ],
  ])("%s is stopped at its memory: case %#", async (file, code) => {
    expect((await jailed(file, code, { executor: { memoryMb: 128 } })).failure.code).toBe("memory_limit");
  });

  test.each(["return 1", "throw new Error()", "process.exit(0)"])(
    "a log below the limit is whole after %s",
    async (ending) => {
      const code = `export function main() { for (let n = 0; n < 9000; n++) console.log("x".repeat(99)); ${ending} }`;
      expect((await jailed("a.mjs", code)).log).toHaveLength(900_000);
    },
  );

  test("a long log is cut and says so, and the run goes on", async () => {
    const { value, log } = await jailed("a.py", python('print("长" * 10**6)', "return 1"));
    expect(value).toBe(1);
    expect(log).toMatch(/^长{333333}\n\[The log was cut here, at its limit of 1 MB\.\]\n$/);
  });

  test.each([
    ["a function", python('return "a" * 1_000_001'), "main"],
    ["a function, far past it", python('return "a" * 20_000_000'), "main"],
    ["a script", 'while True: print("a" * 1000)', null],
  ])("too large a result from %s fails", async (_, code, name) => {
    expect((await jailed("a.py", code, { executor: { function: name } })).failure.code).toBe("output_limit");
  });

  test("too many processes end the run, and every one of them", async () => {
    const code = python('for _ in range(60): print(subprocess.Popen(["sleep", "60"]).pid)', "time.sleep(60)");
    const { failure, log } = await jailed("a.py", code, { maySpawn: true });
    expect(failure.code).toBe("process_limit");
    await expect.poll(() => log.trim().split("\n").filter(isAlive)).toEqual([]);
  });

  test("temporary files count towards the disk limit, also once they are deleted", async () => {
    const { runDiskBytes } = LIMITS;
    Object.assign(LIMITS, { runDiskBytes: 5_000_000 });
    onTestFinished(() => void Object.assign(LIMITS, { runDiskBytes }));
    const writing = (maker: string, megabytes: number, seconds: number) =>
      jailed(
        "a.py",
        python(
          "import tempfile",
          `files = [tempfile.${maker}(buffering=0) for _ in range(${megabytes})]`,
          "for file in files: file.write(os.urandom(10**6))",
          `time.sleep(${seconds})`,
        ),
      );
    const outcomes = await Promise.all([
      writing("NamedTemporaryFile", 6, 60),
      writing("TemporaryFile", 6, 60),
      writing("TemporaryFile", 4, 0.3),
    ]);
    expect(outcomes.map(({ failure }) => failure?.code)).toEqual(["disk_limit", "disk_limit", undefined]);
  });

  test("as many threads as the limit can each have a file open, and too many end the run", async () => {
    const start = (count: number, ending: string) =>
      python(
        "def hold():",
        "    with open(__file__), open(__file__): ready.wait()",
        `ready = threading.Barrier(${count} + 1)`,
        `for _ in range(${count}): threading.Thread(target=hold).start()`,
        ending,
      );
    const executor = { memoryMb: 64 };
    const reached = start(255, "count = threading.active_count(); ready.wait(); return count");
    expect((await jailed("a.py", reached, { executor })).value).toBe(256);
    expect((await jailed("a.py", start(300, "time.sleep(60)"))).failure.code).toBe("process_limit");
  });

  test("a child that is left behind ends with the run, which says so", async () => {
    const { value, log } = await jailed("a.py", python('return subprocess.Popen(["sleep", "60"]).pid'), {
      maySpawn: true,
    });
    expect([value, log]).toEqual([expect.any(Number), expect.stringContaining("left a program running")]);
    await expect.poll(() => isAlive(value)).toBe(false);
  });

  test("aborting kills the run", async () => {
    const [stop, log] = [new AbortController(), new RunLog()];
    const running = jailed("a.py", python("print(os.getpid())", "time.sleep(600)"), {
      signal: stop.signal,
      log,
    });
    await expect.poll(() => log.toString()).toContain("\n");
    expect(isAlive(log.toString().trim())).toBe(true);
    stop.abort();
    await expect(running).rejects.toThrow("aborted");
    expect(isAlive(log.toString().trim())).toBe(false);
  });
});

describe("the self-test", () => {
  test("passes on this machine", async () => {
    expect(await testSandbox("/var/lib/skillyard")).toEqual({ javascript: null, python: null, shell: null });
  });

  test("fails if skills could read the data folder, and then nothing is launched", async () => {
    onTestFinished(async () => {
      await testSandbox("/var/lib/skillyard");
    });
    const { javascript } = await testSandbox("/usr/share/zoneinfo/skillyard");
    expect(javascript?.cause).toMatchObject({
      key: "sandbox_folder_exposed",
      params: { parent: "/usr/share/zoneinfo", folder: "/usr/share/zoneinfo/skillyard" },
    });
    expect(await jailed("a.py", python('print("ran")'))).toMatchObject({
      failure: { code: "unavailable" },
      log: "",
    });
  });
});
