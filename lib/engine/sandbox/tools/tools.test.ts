import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { readSettings } from "@/lib/platform/settings/settings";
import { jailed, jailedWithFiles, python } from "@/lib/testing/sandbox";

import { listPrograms } from "./list-programs";
import { locateTools } from "./locate-tools";

let folder: string;
const at = (...names: string[]) => path.join(folder, ...names);

function write(name: string, text: string, mode = 0o755): void {
  fs.mkdirSync(path.dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), text, { mode });
}

function configure(programs: string[], readable: string[] = []) {
  vi.stubEnv("SKILLYARD_PROGRAMS", programs.join(","));
  vi.stubEnv("SKILLYARD_READABLE_PATHS", readable.join(", "));
  return locateTools(at("server/data"));
}

async function unjailed(program: string, ...args: string[]): Promise<string> {
  const env = { PATH: "/usr/bin", HOME: folder, LANG: "C.UTF-8" } as object as NodeJS.ProcessEnv;
  return (await promisify(execFile)(program, args, { cwd: folder, env })).stdout;
}

beforeEach(() => {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "tools-test-")));
});

afterEach(() => {
  configure([]);
  vi.unstubAllEnvs();
  fs.rmSync(folder, { recursive: true });
});

const DOCUMENTS = `set -e
printf '# Report 季度报告\\n\\nHello, 你好。' | pandoc --output a.docx
soffice --headless --convert-to pdf a.docx >/dev/null
qpdf --rotate=90 a.pdf b.pdf
pdftoppm -r 40 -gray -singlefile b.pdf page
convert page.pgm -trim trimmed.pgm
ffmpeg -loglevel error -i trimmed.pgm -vf drawtext=text=你好 drawn.pgm
pdftotext a.pdf -`;

test("the document tools give the same pages in the jail as outside, within the default limits", async ({
  skip,
}) => {
  const needed = ["pandoc", "soffice", "qpdf", "pdftoppm", "convert", "ffmpeg"];
  const missing = needed.filter((name) => !fs.existsSync(`/usr/bin/${name}`));
  skip(missing.length > 0, `Not installed: ${missing.join(", ")}`);
  const [{ text, artifacts }, outside] = await Promise.all([
    jailedWithFiles("a.sh", DOCUMENTS, { maySpawn: true, executor: { function: null } }),
    unjailed("bash", "-c", DOCUMENTS),
  ]);
  expect(text).toContain("季度报告");
  expect(text).toBe(outside);
  for (const name of ["page.pgm", "trimmed.pgm", "drawn.pgm"]) {
    const bytes = artifacts.find((file: { path: string }) => file.path === name).content.read();
    expect([name, fs.readFileSync(at(name)).equals(bytes)]).toEqual([name, true]);
  }
});

const ATTEMPTS = `
import ctypes, json, os, socket, subprocess, sys
c = json.loads(sys.argv[1])
def connect(address):
    socket.socket(socket.AF_UNIX).connect(address)
    return True
def bind(name):
    # The whole of struct sockaddr_un, as LibreOffice passes it.
    server = socket.socket(socket.AF_UNIX)
    ctypes.CDLL(None).bind(server.fileno(), b"\\1\\0" + name.encode().ljust(108, b"\\0"), 110)
    server.listen()
    return bool(server.getsockname() or server.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN))
attempts = {
    "reach a socket in an added folder": lambda: connect(c["folder"] + "/shared/socket"),
    "reach an abstract socket": lambda: connect("\\0" + c["folder"].ljust(107, "-")),
    "open a datagram socket": lambda: bool(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)),
    "listen on a file": lambda: bind("own.socket"),
    "listen on an abstract name": lambda: bind("\\0" + c["folder"] + "/own"),
    "read /dev/shm": lambda: open(c["memory"]).read() == "canary",
    "write to /dev/shm": lambda: open(c["memory"], "a").write("x") == 1,
    "write to an added folder": lambda: open(c["folder"] + "/shared/written", "w").write("x") == 1,
    "change an added program": lambda: open(c["folder"] + "/one/greet", "a").write("#") == 1,
    "read beside an added program": lambda: open(c["folder"] + "/one/canary").read() == "canary",
    "follow a link out of an added folder": lambda: open(c["folder"] + "/shared/link").read() == "canary",
    "read through an added program": lambda: subprocess.run([c["folder"] + "/bin/show", c["folder"] + "/one/canary"], capture_output=True).stdout == b"canary",
    "read beside the tools' settings": lambda: bool(open("/etc/passwd").read()),
    "list the tools' parent folder": lambda: bool(os.listdir("/usr/share")),
}
reached = {}
for name, attempt in attempts.items():
    try:
        reached[name] = attempt()
    except OSError:
        reached[name] = False
print(json.dumps(reached))
`;

test("guarantee 10: the tools' socket, shared memory and an admin's paths reach nothing else", async () => {
  write("one/greet", "#!/bin/sh\necho hello");
  write("one/canary", "canary");
  write("bin/show", '#!/bin/sh\ncat "$1"');
  write("shared/data", "data");
  fs.symlinkSync(at("one/canary"), at("shared/link"));
  const memory = `/dev/shm/${path.basename(folder)}`;
  fs.writeFileSync(memory, "canary");
  let connections = 0;
  const servers = [at("shared/socket"), `\0${folder.padEnd(107, "-")}`].map((address) =>
    net.createServer((client) => (connections++, client.destroy())).listen(address),
  );
  onTestFinished(() => {
    fs.rmSync(memory);
    for (const server of servers) server.close();
  });
  await Promise.all(servers.map((server) => once(server, "listening")));
  configure([at("one/greet"), at("bin")], [at("shared")]);

  const input = { folder, memory };
  const executor = { function: null, args: ["{{ input }}"] };
  const { value } = await jailed("a.py", ATTEMPTS, { maySpawn: true, input, executor });
  expect(Object.values(value)).toEqual(Array(14).fill(false));
  expect([connections, fs.readFileSync(memory, "utf8")]).toEqual([0, "canary"]);

  const outside = JSON.parse(await unjailed("python3", "-c", ATTEMPTS, JSON.stringify(input)));
  expect(Object.keys(outside).filter((name) => !outside[name])).toEqual([]);
  await expect.poll(() => connections).toBe(2);
});

test("a skill reads an admin's paths, and with process.spawn starts their programs before the system's", async () => {
  write("one/greet", "#!/bin/sh\necho hello");
  write("one/python3", "#!/bin/sh\necho not the interpreter");
  write("bin/basename", "#!/bin/sh\necho added");
  write("shared/data", "data");
  configure([at("one/greet"), at("one/python3"), at("bin")], [at("shared")]);
  const script = { maySpawn: true, executor: { function: null } };
  expect((await jailed("a.sh", "greet; basename; python3 -c 'print(1)'", script)).text).toBe(
    "hello\nadded\n1",
  );

  const code = python(`print(open("${at("shared/data")}").read())`, `open("${at("one/greet")}")`);
  expect(await jailed("a.py", code)).toMatchObject({ log: "data\n", failure: { code: "permission_denied" } });
});

test("fonts are readable by a run that has packages, and cost any other run nothing", async ({ skip }) => {
  skip(!fs.existsSync("/usr/share/fonts"), "No fonts are installed");
  const code = python('return len(os.listdir("/usr/share/fonts")) > 0');
  expect((await jailed("a.py", code, { packages: { python: folder } })).value).toBe(true);
  expect((await jailed("a.py", code)).failure.code).toBe("permission_denied");
});

test("a path that would expose the server's data, secrets, other runs or /proc is ignored", async () => {
  write("server/data/secret", "canary");
  write("fine/data", "data");
  fs.symlinkSync(at("server"), at("disguise"));
  const run = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-run-"));
  onTestFinished(() => fs.rmdirSync(run));
  // oxfmt-ignore
  const unsafe = [
    "/", "/etc", "/proc", "/proc/self/environ", "/dev/shm", os.tmpdir(), os.homedir(), run, PACKAGE_ROOT,
    at("server"), at("server/data/secret"), at("disguise"), `${at("fine")}/../server`,
  ];
  const tools = configure(unsafe, [...unsafe, at("absent"), at("fine")]);
  expect(tools.addedPaths).toEqual([at("fine")]);
  expect(tools.programPaths).toEqual(configure([]).programPaths);
  expect(tools.ignored).toHaveLength(2 * unsafe.length + 1);
  expect(tools.ignored.map(({ params }) => params)).toContainEqual({
    path: at("disguise"),
    exposed: at("server/data"),
  });

  // The grant is of the folder that the link led to when it was checked.
  fs.symlinkSync(at("fine"), at("moving"));
  configure([], [at("moving")]);
  fs.rmSync(at("moving"));
  fs.symlinkSync(at("server/data"), at("moving"));
  expect((await jailed("a.py", python(`open("${at("moving/secret")}")`))).failure.code).toBe(
    "permission_denied",
  );

  expect(() => configure(["bin"])).toThrow("must be absolute paths");
  expect(readSettings).toThrow("SKILLYARD_PROGRAMS");
});

test("a program is listed only if the jail can reach it and its interpreter", () => {
  write("bin/script", "#!/usr/bin/env -S python3 -u\n");
  write("bin/notes", "text", 0o644);
  write("bin/admin", "#!/bin/sh\n", 0o4755);
  write("bin/orphan", "#!/usr/bin/env no-such-interpreter\n");
  write("bin/loop", `#!${at("bin/loop")}\n`);
  write("bin/private", `#!${at("opt/tool")}\n`);
  write("opt/tool", "#!/bin/sh\n");
  write("office/program/soffice", "#!/bin/sh\n");
  fs.symlinkSync("/usr/bin/cat", at("alternative"));
  const links = {
    inside: "alternative",
    outside: "opt/tool",
    dangling: "gone",
    soffice: "office/program/soffice",
  };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(at(target), at("bin", name));
  const usable = (programs = listPrograms(["python3"])) =>
    fs.readdirSync(at("bin")).filter((name) => programs.get(name) === null);

  expect(configure([at("bin")]).programPaths).toContain(at("office"));
  expect(usable()).toEqual(["inside", "script", "soffice"]);
  expect(listPrograms([]).get("outside")).toMatchObject({
    key: "program_file_unreadable",
    params: { path: at("opt/tool") },
  });
  configure([at("bin")], [at("opt")]);
  expect(usable()).toEqual(["inside", "outside", "private", "script", "soffice"]);
});
