// Someone's computer: an empty environment, a scratch home, and no account with either agent's maker.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";

import type { Model } from "./model";

export interface Session {
  /** Everything that reached the model. */
  seen: string;
  /** What the agent printed. */
  output: string;
}

/** `agents` is the folder where npm installed them. */
export function newMachine(name: string, agents: string, model: Model) {
  const home = path.join(agents, "用户 homes", name);
  const write = (file: string, content: string, mode = 0o644) => {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    fs.appendFileSync(path.join(home, file), content, { mode });
  };
  const cwd = path.join(home, "my project");
  fs.mkdirSync(cwd, { recursive: true });
  write("bin/skillyard", `#!/bin/sh\nexec node "${PACKAGE_ROOT}/dist/cli/main.js" "$@"\n`, 0o755);
  write(
    ".codex/config.toml",
    `model = "stand-in"\nmodel_provider = "stand-in"\n[model_providers.stand-in]\nname = "Stand-in"\nbase_url = "${model.url}/v1"\n`,
  );
  const env = {
    HOME: home,
    PATH: `${home}/bin:${agents}/node_modules/.bin:${path.dirname(process.execPath)}:/usr/bin:/bin`,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "stand-in",
  } as unknown as NodeJS.ProcessEnv;

  async function run(program: string, ...args: string[]): Promise<Session> {
    model.requests.length = 0;
    const child = spawn(program, args, { env, cwd, stdio: ["ignore", "pipe", "pipe"], timeout: 120_000 });
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    assert.equal(code, 0, `${program} failed:\n${stdout}${stderr}`);
    return { seen: model.requests.join("\n"), output: stdout + stderr };
  }

  return { home, write, run, shell: (line: string) => run("sh", "-c", line) };
}

export type Machine = ReturnType<typeof newMachine>;
