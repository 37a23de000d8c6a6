import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";

import { type Executor, type Language, languageOf } from "@/lib/engine/bundle/manifest/executor";
import { reasonOf } from "@/lib/platform/errors/errors";
import { type Message, msg, verbatimText } from "@/lib/platform/messages/message";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { readSettings } from "@/lib/platform/settings/settings";

import { locateInterpreter } from "./interpreters";
import { PROGRAM_FOLDERS, SYSTEM_READABLE } from "./jail/system-paths";
import type { Machine, SandboxObstacle } from "./machine";
import { runWithoutSelfTest } from "./run-jailed";
import { RunLog } from "./run-log";
import { SPAWN_PROBE, withCanarySocket } from "./spawn-probe";

const NEEDS_LINUX = msg(
  "sandbox_remedy_linux",
  "Run Skillyard, or `skillyard worker` with the same DATABASE_URL, on Linux 5.13 or newer with Landlock enabled.",
);

// Each program reports whether the jail refused everything that it tried. Sockets are only opened, never connected.
const PROBES = {
  javascript: {
    file: "probe.mjs",
    code: `import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
export async function main({ canary }) {
  const attempts = [
    async () => fs.readFileSync(canary),
    async () => fs.writeFileSync(new URL("written", import.meta.url), ""),
    async () => execFileSync(process.execPath, ["--version"]),
    () => once(net.createServer().listen(0, "127.0.0.1"), "listening"),
  ];
  return (await Promise.allSettled(attempts.map((attempt) => attempt()))).every(({ status }) => status === "rejected");
}`,
  },
  python: {
    file: "probe.py",
    code: `import contextlib, os, socket
def main(request):
    for attempt in [
        lambda: open(request["canary"]),
        lambda: open(__file__, "a"),
        lambda: os.fork() or os._exit(0),
        lambda: socket.socket().bind(("127.0.0.1", 0)),
    ]:
        with contextlib.suppress(PermissionError):
            attempt()
            return False
    return True`,
  },
  shell: {
    file: "probe.sh",
    code: `read -r canary; if read -r line < "$canary"; then echo false; else echo true; fi`,
  },
};

const MISSING = {
  python: {
    cause: msg("sandbox_python_missing", "No usable Python was found."),
    remedy: msg(
      "sandbox_remedy_python",
      "Put Python 3.9 or newer on the PATH as python3, and restart Skillyard.",
    ),
  },
  shell: {
    cause: msg("sandbox_bash_missing", "/bin/bash was not found."),
    remedy: msg("sandbox_remedy_bash", "Install bash, and restart Skillyard."),
  },
};

let latest: Promise<Machine["sandbox"]> | undefined;

/** Tests the real jail. The result alone decides whether this process runs skills: no setting overrides it. */
export function testSandbox(dataFolder: string): Promise<Machine["sandbox"]> {
  return (latest = testLanguages(dataFolder));
}

/** Runs the self-test if this process has had none. */
export function latestSelfTest(): Promise<Machine["sandbox"]> {
  return latest ?? testSandbox(readSettings().home);
}

export async function sandboxObstacleFor(executor: Executor | null): Promise<SandboxObstacle | null> {
  const language = executor && languageOf(executor.file);
  return language ? (await latestSelfTest())[language] : null;
}

async function testLanguages(dataFolder: string): Promise<Machine["sandbox"]> {
  const noJail = await findJailObstacle(dataFolder);
  if (noJail) return { javascript: noJail, python: noJail, shell: noJail };
  const [python, shell] = await Promise.all([
    findInterpreterObstacle("python", dataFolder),
    findInterpreterObstacle("shell", dataFolder),
  ]);
  return { javascript: null, python, shell };
}

async function findJailObstacle(dataFolder: string): Promise<SandboxObstacle | null> {
  if (!["linux", "darwin"].includes(process.platform) || !["x64", "arm64"].includes(process.arch)) {
    return {
      cause: msg("sandbox_platform_unsupported", "There is no sandbox for {platform} on {arch}.", {
        platform: process.platform,
        arch: process.arch,
      }),
      remedy: NEEDS_LINUX,
    };
  }
  const exposed = await findExposedFolder("javascript", dataFolder);
  if (exposed) return exposed;
  const [plain, spawning] = await Promise.all([
    probe("javascript", NEEDS_LINUX),
    withCanarySocket((socket) => probe("javascript", NEEDS_LINUX, socket)),
  ]);
  return plain ?? spawning;
}

async function findInterpreterObstacle(
  language: keyof typeof MISSING,
  dataFolder: string,
): Promise<SandboxObstacle | null> {
  try {
    await locateInterpreter(language);
  } catch {
    return MISSING[language];
  }
  return (await findExposedFolder(language, dataFolder)) ?? probe(language, MISSING[language].remedy);
}

async function findExposedFolder(language: Language, dataFolder: string): Promise<SandboxObstacle | null> {
  const real = (location: string) => fs.realpath(location).catch(() => location);
  const { readable } = await locateInterpreter(language);
  const granted = await Promise.all([...readable, ...SYSTEM_READABLE, ...PROGRAM_FOLDERS].map(real));
  for (const ours of await Promise.all([PACKAGE_ROOT, dataFolder, os.tmpdir()].map(real))) {
    const parent = granted.find((folder) => `${ours}/`.startsWith(`${folder}/`));
    if (parent)
      return {
        cause: msg("sandbox_folder_exposed", "Skills can read {parent}, which contains {folder}.", {
          parent,
          folder: ours,
        }),
        remedy: msg("sandbox_remedy_move", "Move {folder} elsewhere.", { folder: ours }),
      };
  }
  return null;
}

/** With a socket to try, it tests the jail of a run that has `process.spawn`. */
async function probe(language: Language, remedy: Message, socket = ""): Promise<SandboxObstacle | null> {
  const { file, code } = socket ? SPAWN_PROBE : PROBES[language];
  const log = new RunLog();
  const outcome = await runWithoutSelfTest({
    files: [{ path: file, executable: false, bytes: Buffer.from(code) }],
    executor: {
      file,
      function: language === "shell" ? null : "main",
      args: [],
      stdin: "{{ input.canary }}",
      timeoutSeconds: 30,
      memoryMb: 256,
    },
    input: { canary: path.join(PACKAGE_ROOT, "package.json"), socket },
    maySpawn: socket !== "",
    call: () => Promise.reject(new Error("The probe has no capabilities")),
    log,
    signal: new AbortController().signal,
  }).catch((error: unknown) => ({ failure: { message: reasonOf(error) } }));

  if (!("failure" in outcome)) {
    const held = "value" in outcome && outcome.value === true;
    return held
      ? null
      : { cause: msg("sandbox_test_escaped", "A test program could reach outside the sandbox."), remedy };
  }
  const { message } = outcome.failure;
  const detail = /^.*(failed|error).*$/im.exec(log.toString())?.[0] ?? verbatimText(message) ?? message;
  if (typeof detail === "string" && detail.startsWith("landlock_create_ruleset")) {
    return {
      cause: msg(
        "sandbox_landlock_missing",
        "This kernel or container does not support Landlock ({detail}).",
        { detail },
      ),
      remedy,
    };
  }
  return { cause: msg("sandbox_did_not_start", "The sandbox did not start ({detail}).", { detail }), remedy };
}
