import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { PassThrough } from "node:stream";

/**
 * Runs a command line with the project's own programs on the PATH, and ends this script if it fails.
 * It prints to standard error, since `npm pack` and `skillyard serve --json` answer on standard output.
 * @param {string} command
 * @param {Record<string, string>} [env]
 */
export function run(command, env = {}) {
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2], env: environment(env) });
  if (status === 0) return;
  console.error(`Failed: ${command}`);
  process.exit(status ?? 1);
}

/**
 * Runs several command lines at once, and answers whether all succeeded. The first prints as it goes, and each other
 * once those before it have ended, so that their output is not mixed.
 * @param {[name: string, command: string][]} steps
 */
export async function runTogether(steps) {
  const began = Date.now();
  const started = steps.map(([name, command]) => {
    const child = spawn(`exec 2>&1; ${command}`, {
      shell: true,
      stdio: ["ignore", "pipe", 2],
      env: environment(),
    });
    // Room for all that it prints, or it would wait for its turn.
    const output = new PassThrough({ highWaterMark: 2 ** 30 });
    child.stdout?.pipe(output);
    const closed = once(child, "close").then(([code]) => ({ code, seconds: (Date.now() - began) / 1000 }));
    return { name, command, output, closed };
  });
  const failed = [];
  for (const { name, command, output, closed } of started) {
    console.error(`\n== ${name}`);
    for await (const chunk of output) process.stderr.write(chunk);
    const { code, seconds } = await closed;
    console.error(`${name} took ${Math.round(seconds)} s.`);
    if (code !== 0) failed.push(command);
  }
  for (const command of failed) console.error(`Failed: ${command}`);
  return failed.length === 0;
}

/** @param {Record<string, string>} [env] */
function environment(env = {}) {
  const PATH = [path.resolve("node_modules/.bin"), process.env.PATH].join(path.delimiter);
  const quiet = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", PRISMA_HIDE_UPDATE_MESSAGE: "1" };
  // The type checkers are Go programs, and spend a third of their time collecting garbage otherwise.
  return { GOGC: "400", ...process.env, ...quiet, PATH, ...env };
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
