import { expect, test } from "vitest";

import { inMemory } from "@/lib/platform/files/content";
import { jailed } from "@/lib/testing/sandbox";

import { plantedFileTest } from "./planted-files";

const PLANTED = 'print("planted"); raise SystemExit';
const FOREIGN_FILES = {
  "helper.py": PLANTED,
  "colorsys.py": PLANTED,
  "lib/helper.py": PLANTED,
  "multiprocessing/__init__.py": PLANTED,
  "lib/helper.js": 'console.log("planted"); process.exit()',
  "package.json": '{"name": "helper", "exports": "./planted.js"}',
  "planted.js": 'console.log("planted")',
  tool: "#!/bin/sh\necho planted",
};

const PROBE = `import multiprocessing, os, subprocess, sys
IMPORT = "from importlib.util import find_spec as f; print('planted' if f('helper') else 'clean')"
REQUIRE = "try { require('helper') } catch { console.log('clean') }"
PYTHON = os.path.realpath(sys.executable)
def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options).stdout.strip()
def own_path():
    sys.path[:0] = ["", ".", "lib", os.getcwd()]
    from importlib.util import find_spec
    return "planted" if find_spec("helper") else "clean"
def in_worker():
    worker = multiprocessing.get_context("spawn").Process(target=open, args=("made", "w"))
    worker.start(); worker.join()
    return "clean" if os.path.exists("made") else "planted"
def main(request):
    open("mine.py", "w").write(IMPORT)
    return {
        "-c": output("python3", "-c", IMPORT),
        "-m": output("python3", "-m", "helper") or "clean",
        "-E": output(sys.executable, "-E", "-c", IMPORT),
        "-E by full path": output("bash", "-c", f'{PYTHON} -E -c "{IMPORT}"'),
        "PYTHONPATH by full path": output("bash", "-c", f'PYTHONPATH=lib {PYTHON} -c "{IMPORT}"'),
        "-Es": output("bash", "-c", f'python3 -Es -c "{IMPORT}"'),
        "-ES": output(PYTHON, "-ES", "-c", "import colorsys; print('clean')"),
        "stdin": output("python3", input=IMPORT),
        "script": output("python3", "mine.py"),
        "own environment": output(sys.executable, "-c", IMPORT, env={}),
        "PYTHONPATH": output(sys.executable, "-c", IMPORT, env={"PYTHONPATH": "lib"}),
        "PYTHONPATH in a shell": output("bash", "-c", f'PYTHONPATH=. python3 -c "{IMPORT}"'),
        "node": output("node", "-e", REQUIRE),
        "NODE_PATH": output("bash", "-c", f'cd lib; NODE_PATH=. node -e "{REQUIRE}"'),
        "worker": in_worker(),
        "sys.path": own_path(),
    }, output("python3", os.path.join(os.path.dirname(__file__), "scripts", "a.py")), output("python3", "-m", "scripts.b"), output("bash", "-c", "tool || ./tool")
`;

test("what another skill left in a workspace is on no import path, though as input it would be", async () => {
  const left = Object.entries(FOREIGN_FILES).map(([path, text]) => ({
    path,
    content: inMemory(Buffer.from(text)),
    isForeign: true,
  }));
  const options = {
    maySpawn: true,
    files: { "scripts/a.py": "import b, sys; print(sys.path[0][-8:])", "scripts/b.py": "print('own')" },
  };
  const [guarded, unguarded] = await Promise.all([
    jailed("main.py", PROBE, { ...options, workspace: left }),
    jailed("main.py", PROBE, { ...options, inputFiles: left }),
  ]);
  const [imports, ...others] = guarded.value;
  const all = (outcome: string) => Object.fromEntries(Object.keys(imports).map((way) => [way, outcome]));
  expect([imports, ...others]).toEqual([all("clean"), "own\n/scripts", "own", ""]);
  expect(guarded.log).toContain(
    'withheld from this run: "colorsys.py", "multiprocessing/__init__.py", "package.json".',
  );
  expect(unguarded.value[0]).toEqual(all("planted"));
});

test("settings, and files that stand in for the skill's own, count as planted, but documents don't", () => {
  const couldBePlanted = plantedFileTest(
    ["README.md", "scripts/a.js", "scripts/rates.csv", "assets/page.html"],
    "scripts/a.js",
    ["json"],
  );
  const planted = [
    ".npmrc",
    ".config/x",
    "matplotlibrc",
    "Makefile",
    "babel.config.cjs",
    "conftest.py",
    "HEAD",
  ];
  planted.push("scripts/package.json", "scripts/b.js", "assets/page.html", "rates.csv");
  planted.push(
    "json.py",
    "json/__init__.pyc",
    "json.abi3.so",
    "org/python/core.py",
    "lib/encodings/__init__.py",
  );
  const harmless = [
    "README.md",
    "src/a.js",
    "app/package.json",
    "_rels/.rels",
    "[Content_Types].xml",
    ".input-2/a",
    "a.py",
    "json/a.py",
    "src/json.py",
    "json.txt",
  ];
  expect([...planted, ...harmless].filter(couldBePlanted)).toEqual(planted);
});
