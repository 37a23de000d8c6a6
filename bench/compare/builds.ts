// This build and the released one, each as a server with the same data.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";

import { sum } from "es-toolkit";
import pg from "pg";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { type Instance, newInstance } from "@/lib/testing/command-line";
import { type Files, writeFiles } from "@/lib/testing/files";
import { signIn } from "@/lib/testing/sign-in";

import { type ByPart, countingCpu } from "../parts";

/** Release 0.1.0. */
const BASELINE_COMMIT = "1496754";
export const EMAIL = "bench@example.com";
/** A server that uses less of a core than this has finished its background work. */
const IDLE_SHARE = 0.15;

/** Builds the baseline on first use, unless `BENCH_BASELINE` names a built checkout. */
function baselineRoot(): string {
  if (process.env.BENCH_BASELINE) return path.resolve(process.env.BENCH_BASELINE);
  const cwd = path.join(os.tmpdir(), `skillyard-${BASELINE_COMMIT}`);
  if (!fs.existsSync(path.join(cwd, "dist/web/.built"))) {
    fs.rmSync(cwd, { recursive: true, force: true });
    execFileSync("git", ["clone", "--quiet", "--no-checkout", PACKAGE_ROOT, cwd]);
    execFileSync("git", ["checkout", "--quiet", BASELINE_COMMIT], { cwd });
    execFileSync("npm", ["ci"], { cwd, stdio: "inherit" });
  }
  return cwd;
}

interface Sent {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export class Build {
  token = "";
  #server: Awaited<ReturnType<Instance["start"]>> | undefined;
  readonly #agent = new http.Agent({ keepAlive: true });

  constructor(
    readonly isBaseline: boolean,
    readonly instance: Instance,
  ) {}

  get label(): string {
    return this.isBaseline ? "0.1.0" : "now";
  }

  get home(): string {
    return this.instance.home;
  }

  get pid(): number {
    return this.#server!.pid;
  }

  async start(): Promise<void> {
    this.#server = await this.instance.start(["serve"]);
  }

  async stop(): Promise<void> {
    if (this.#server?.isAlive()) await this.#server.interrupt();
    this.#agent.destroy();
  }

  /** Throws unless it succeeds. Not by `fetch`, whose own work would weigh on the same cores. */
  async send(address: string, { body, ...options }: Sent = {}): Promise<Buffer> {
    const response = await new Promise<http.IncomingMessage>((resolve, reject) =>
      http
        .request(this.instance.url + address, { agent: this.#agent, ...options }, resolve)
        .on("error", reject)
        .end(body),
    );
    const bytes = await buffer(response);
    if (response.statusCode! >= 300)
      throw new Error(
        `${this.label}: ${address} gave ${response.statusCode} ${bytes.toString("utf8", 0, 500)}`,
      );
    return bytes;
  }

  /** Downloads a file without keeping it. */
  async discard(address: string): Promise<void> {
    const options = { agent: this.#agent, headers: { authorization: `Bearer ${this.token}` } };
    const response = await new Promise<http.IncomingMessage>((resolve, reject) =>
      http.get(this.instance.url + address, options, resolve).on("error", reject),
    );
    if (response.statusCode !== 200) throw new Error(`${this.label}: ${address} gave ${response.statusCode}`);
    await finished(response.resume());
  }

  /** Calls a route such as "GET /skills". */
  async rest<Answer = unknown>(route: string, body?: object, token = this.token): Promise<Answer> {
    const [method, address] = route.split(" ");
    const headers = { authorization: `Bearer ${token}` };
    return JSON.parse(
      String(await this.send(`/api/v1${address}`, { method, headers, body: JSON.stringify(body) })),
    );
  }

  /** Calls a route with the admin's session, for what no token may do. */
  async inConsole(route: string, body: object): Promise<void> {
    const [method, address] = route.split(" ");
    const { url } = this.instance;
    const headers = { cookie: await signIn(url, EMAIL), origin: url };
    await this.send(`/api/v1${address}`, { method, headers, body: JSON.stringify(body) });
  }

  async cli(args: string[], PWD = this.home): Promise<string> {
    const { code, stdout, stderr } = await this.instance.run(args, { SKILLYARD_TOKEN: this.token, PWD });
    if (code !== 0) throw new Error(`${this.label}: ${args[0]} gave ${(stdout + stderr).slice(0, 500)}`);
    return stdout;
  }

  /** Answers the folder that they were published from. */
  async publish(files: Files): Promise<string> {
    const folder = fs.mkdtempSync(path.join(this.home, "skill-"));
    writeFiles(folder, files);
    await this.cli(["publish", folder]);
    return folder;
  }

  async withPostgres<Result>(work: (postgres: pg.Client) => Promise<Result>): Promise<Result> {
    const postgres = new pg.Client(await this.cli(["admin", "database-url"]));
    await postgres.connect();
    return work(postgres).finally(() => postgres.end());
  }

  /** Answers the seconds of processor time that the background work took. */
  async untilIdle(): Promise<number> {
    for (let total = 0, spent = Infinity; ; total += spent) {
      const cpu: ByPart = {};
      await countingCpu(this, cpu, () => sleep(4000));
      spent = sum(Object.values(cpu)) / 1000;
      if (spent < 4 * IDLE_SHARE) return total;
    }
  }
}

/** Starts the server of the build in `root`, with one admin. */
export async function withBuild(
  measure: (build: Build) => Promise<void>,
  settings: Record<string, string> = {},
  root = PACKAGE_ROOT,
): Promise<void> {
  const instance = await newInstance({ SKILLYARD_RATE_LIMIT: "10000000", ...settings }, root);
  const build = new Build(root !== PACKAGE_ROOT, instance);
  try {
    await instance.addUser(EMAIL, "admin");
    build.token = await instance.tokenFor(EMAIL);
    await build.start();
    await measure(build);
  } finally {
    await build.stop();
    await instance.remove();
  }
}

/** This build, and then the baseline. With `BENCH_BASELINE=none` the first is alone. */
export function withBuilds(
  measure: (builds: Build[]) => Promise<void>,
  settings: Record<string, string> = {},
): Promise<void> {
  if (process.env.BENCH_BASELINE === "none") return withBuild((now) => measure([now]), settings);
  const baseline = baselineRoot();
  return withBuild((now) => withBuild((before) => measure([now, before]), settings, baseline), settings);
}
