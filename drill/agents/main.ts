// `npm run drill:agents` installs the real Claude Code and Codex, and runs the drill where only loopback exists.

import { execFileSync } from "node:child_process";
import path from "node:path";
import { parseArgs } from "node:util";

import { withTempFolder } from "@/lib/platform/temp-folder";

const { values } = parseArgs({
  options: {
    claude: { type: "string", default: "2.1.358" },
    codex: { type: "string", default: "0.177.4" },
  },
});

await withTempFolder(async ({ folder }) => {
  const packages = [`@anthropic-ai/claude-code@${values.claude}`, `@openai/codex@${values.codex}`];
  execFileSync("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund", ...packages], {
    stdio: "inherit",
  });

  const drill = [process.execPath, ...process.execArgv, path.join(import.meta.dirname, "drill.ts"), folder];
  // Postgres refuses to run as root, so an ordinary user stays that user.
  const asUser = process.getuid!() === 0 ? [] : ["--map-current-user", "--keep-caps"];
  try {
    execFileSync(
      "unshare",
      ["--net", ...asUser, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...drill],
      {
        stdio: "inherit",
      },
    );
  } catch {
    process.exitCode = 1;
  }
});
