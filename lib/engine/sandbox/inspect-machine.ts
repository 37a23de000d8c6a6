import { execFile } from "node:child_process";
import os from "node:os";
import { promisify } from "node:util";

import { mapValues } from "es-toolkit";
import which from "which";

import type { Language } from "@/lib/engine/bundle/manifest/executor";
import { phrase, sentences } from "@/lib/platform/messages/message";

import { INTERPRETER_NAMES, locateInterpreter } from "./interpreters";
import type { Machine } from "./machine";
import { testSandbox } from "./self-test";
import { listPrograms } from "./tools/list-programs";
import { locateTools } from "./tools/locate-tools";

export async function inspectMachine(dataFolder: string): Promise<Machine> {
  const { ignored } = locateTools(dataFolder);
  const locate = (language: Language) => locateInterpreter(language).catch(() => null);
  const [sandbox, python, node, bash] = await Promise.all([
    testSandbox(dataFolder),
    locate("python"),
    locate("javascript"),
    locate("shell"),
  ]);
  const findPip = "import importlib.util; raise SystemExit(not importlib.util.find_spec('pip'))";
  const linked = Object.keys(INTERPRETER_NAMES).filter((name) => !sandbox[INTERPRETER_NAMES[name]!]);
  return {
    name: os.hostname(),
    platform: `${os.type()} ${os.release()} (${process.arch})`,
    sandbox,
    versions: mapValues({ python, javascript: node, shell: bash }, (found) => found?.version ?? null),
    installers: {
      pip:
        python !== null &&
        (await promisify(execFile)(python.program, ["-c", findPip], { cwd: "/" }).then(Boolean, () => false)),
      npm: (await which("npm", { nothrow: true })) !== null,
    },
    programs: [...listPrograms(linked)].flatMap(([name, obstacle]) => (obstacle ? [] : [name])),
    tools:
      ignored.length > 0
        ? [{ name: phrase("Added paths"), works: false, detail: sentences(ignored[0]!, ...ignored.slice(1)) }]
        : [],
  };
}
