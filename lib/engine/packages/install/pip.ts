// Each wheel is unpacked once on a machine. A set of packages is a folder of hard links to its wheels' files.

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";

import { chunk } from "es-toolkit";

import { locateInterpreter, RUNTIME_FOLDER } from "@/lib/engine/sandbox/interpreters";
import { digestOf } from "@/lib/platform/digest";
import { readSettings } from "@/lib/platform/settings/settings";

import { pythonNameOf } from "../table";
import {
  type Installation,
  type Installer,
  markUsed,
  moveIntoPlace,
  packagesFolder,
  runInstaller,
} from "./installer";

const WHEELS_AT_ONCE = 4;

export const pip: Installer = {
  output: "python",
  resolve: (specs, lock, installation) => installWheels(specs, lock.split("\n"), [], installation),
  install: async (lock, installation) =>
    (await installWheels(lock.split("\n"), [], ["--no-deps"], installation)) !== null,
  blames: /No matching distribution found for ([\w.-]+)/,
};

async function installWheels(
  requirements: string[],
  constraints: string[],
  options: string[],
  installation: Installation,
) {
  const { draft, report } = installation;
  // pip wants hashes for all packages or for none, so they are checked here instead.
  const withoutHashes = (lines: string[]) => lines.map((line) => line.split(" --hash=")[0]).join("\n");
  await fs.writeFile(path.join(draft, "requirements.txt"), withoutHashes(requirements));
  await fs.writeFile(path.join(draft, "constraints.txt"), withoutHashes(constraints));
  for (const folder of ["wheels", pip.output]) await fs.mkdir(path.join(draft, folder));
  const download = [
    "download",
    "--dest=wheels",
    "--requirement=requirements.txt",
    "--constraint=constraints.txt",
  ];
  if (!(await runPip([...download, ...options], installation))) return null;

  const wheels = (await fs.readdir(path.join(draft, "wheels"))).toSorted().map((file) => {
    const name = pythonNameOf(file.split("-")[0]!);
    const lines = [...requirements, ...constraints].filter((line) => pythonNameOf(line) === name);
    const hashes = [...new Set(lines.flatMap((line) => line.split(" --hash=").slice(1)))];
    return { file: path.join(draft, "wheels", file), pin: `${name}==${file.split("-")[1]}`, hashes };
  });
  for (const { file, pin, hashes } of wheels) {
    if (hashes.length === 0 || (await matchesAny(file, hashes))) continue;
    report(`ERROR: ${pin} doesn't match the hashes that the skill lists`);
    return null;
  }
  for (const some of chunk(wheels, WHEELS_AT_ONCE)) {
    for (const folder of await Promise.all(some.map(({ file }) => unpackOnce(file, installation)))) {
      if (!folder) return null;
      await linkFiles(folder, path.join(draft, pip.output));
    }
  }
  await fs.rm(path.join(draft, "wheels"), { recursive: true });
  return {
    versions: wheels.map(({ pin }) => pin),
    lock: wheels.map(({ pin, hashes }) => [pin, ...hashes].join(" --hash=")).join("\n"),
  };
}

async function hashOf(file: string, algorithm: string): Promise<string> {
  const hash = createHash(algorithm);
  await pipeline(createReadStream(file), hash);
  return `${algorithm}:${(hash.read() as Buffer).toString("hex")}`;
}

async function matchesAny(file: string, hashes: string[]): Promise<boolean> {
  const algorithms = ["sha256", "sha384", "sha512", "md5"].filter((each) =>
    hashes.some((hash) => hash.startsWith(each)),
  );
  return (await Promise.all(algorithms.map((each) => hashOf(file, each)))).some((hash) =>
    hashes.includes(hash),
  );
}

/** Each wheel has a folder of its own, so that one can't replace a file that other skills get from another. */
async function unpackOnce(wheel: string, installation: Installation): Promise<string | null> {
  const { program, version } = await locateInterpreter("python");
  const folder = packagesFolder(
    `wheel-${digestOf([await hashOf(wheel, "sha256"), program, version]).slice(-32)}`,
  );
  if (await markUsed(folder)) return folder;
  const target = `${wheel}.unpacked`;
  if (
    !(await runPip(
      ["install", "--no-index", "--no-deps", "--no-user", `--target=${target}`, wheel],
      installation,
    ))
  )
    return null;
  await moveIntoPlace(target, folder);
  return folder;
}

async function linkFiles(from: string, to: string): Promise<void> {
  await fs.mkdir(to, { recursive: true });
  const entries = await fs.readdir(from, { withFileTypes: true });
  const pathsOf = ({ name }: { name: string }) => [path.join(from, name), path.join(to, name)] as const;
  await Promise.all(
    entries
      .filter((entry) => entry.isFile())
      .map((entry) =>
        fs.link(...pathsOf(entry)).catch((error: NodeJS.ErrnoException) =>
          // Two wheels may bring the same file, and some file systems have no hard links.
          error.code === "EEXIST" ? undefined : fs.copyFile(...pathsOf(entry), fs.constants.COPYFILE_EXCL),
        ),
      ),
  );
  for (const entry of entries) if (entry.isDirectory()) await linkFiles(...pathsOf(entry));
}

async function runPip(args: string[], installation: Installation): Promise<boolean> {
  const { program } = await locateInterpreter("python");
  const shown = args[0] === "download" ? /^(Collecting|ERROR:|ImportError:) .*/ : /^ERROR: .*/;
  return runInstaller(
    {
      // oxfmt-ignore
      command: [
        program, path.join(RUNTIME_FOLDER, "run_pip.py"), ...args,
        "--only-binary=:all:", "--no-input", "--disable-pip-version-check", "--progress-bar=off",
      ],
      env: indexVariables(),
      defaults: { PIP_CACHE_DIR: packagesFolder("cache", "pip") },
      toLogLine: (line) => shown.exec(line.trim())?.[0].replace(/ \(from .*/, ""),
    },
    installation,
  );
}

function indexVariables(): Record<string, string> {
  const index = readSettings().packages.index.python;
  if (!index) return {};
  const { protocol, host } = new URL(index);
  return {
    PIP_INDEX_URL: index,
    // These replace any other source in the machine's pip settings.
    PIP_EXTRA_INDEX_URL: index,
    PIP_FIND_LINKS: " ",
    PIP_NO_INDEX: "0",
    ...(protocol === "http:" && { PIP_TRUSTED_HOST: host }),
  };
}
