import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

/**
 * Runs a command line with the project's own programs on the PATH, and ends this script if it fails.
 * It prints to standard error, since `npm pack` and `skillyard serve --json` answer on standard output.
 * @param {string} command
 * @param {Record<string, string>} [env]
 */
export function run(command, env = {}) {
  const PATH = [path.resolve("node_modules/.bin"), process.env.PATH].join(path.delimiter);
  const quiet = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", PRISMA_HIDE_UPDATE_MESSAGE: "1" };
  const { status } = spawnSync(command, {
    shell: true,
    stdio: ["ignore", 2, 2],
    env: { ...process.env, ...quiet, PATH, ...env },
  });
  if (status === 0) return;
  console.error(`Failed: ${command}`);
  process.exit(status ?? 1);
}

/**
 * Does `work` unless the stamp file shows that it was done for these very files and folders.
 * @param {string} stamp
 * @param {string[]} sources
 * @param {() => void | Promise<void>} work
 */
export async function whenChanged(stamp, sources, work) {
  const hash = createHash("sha256");
  for (const file of sources.flatMap(filesUnder)) hash.update(`${file}\0`).update(fs.readFileSync(file));
  const fingerprint = hash.digest("hex");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === fingerprint) return;
  fs.rmSync(stamp, { force: true });
  await work();
  fs.writeFileSync(stamp, fingerprint);
}

/**
 * Leaves out tests, which no build reads.
 * @param {string} source
 * @returns {string[]}
 */
function filesUnder(source) {
  if (/\.test\.ts$|\btesting$/.test(source)) return [];
  if (!fs.statSync(source).isDirectory()) return [source];
  return fs
    .readdirSync(source)
    .toSorted()
    .flatMap((name) => filesUnder(path.join(source, name)));
}
