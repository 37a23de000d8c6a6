import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";

import getPort from "get-port";
import pg from "pg";
import lockfile from "proper-lockfile";

import { SetupError } from "@/lib/base/errors";
import { newSecret } from "@/lib/base/ids";

import { findPostgresPrograms } from "./postgres-programs";

export interface PrivatePostgres {
  url: string;
  /** Whether this process is the data folder's one server. Postgres forgets the claim when the process ends. */
  claimServer: () => Promise<boolean>;
  /** Stops Postgres, unless another process is using it. */
  release: () => Promise<void>;
  /** Leaves it running. */
  detach: () => Promise<void>;
}

const USER = "skillyard";
const IN_USE_LOCK = "hashtext('skillyard postgres in use')";

/**
 * Joins the data folder's own Postgres, making and starting it as needed. Every process that uses it holds a shared
 * lock in it, and the last one to leave stops it. So a command can't stop a server's database, and one that a killed
 * server left running is taken over.
 */
export async function joinPrivatePostgres(home: string): Promise<PrivatePostgres> {
  const cluster = await locateCluster(home);
  const { url, client } = await oneAtATime(home, async () => {
    if (!existsSync(cluster.data)) await initialize(cluster);
    const url = await start(cluster);
    const client = new pg.Client(url).on("error", () => {});
    await client.connect();
    await client.query(`SELECT pg_advisory_lock_shared(${IN_USE_LOCK})`);
    return { url, client };
  });
  const tryLock = async (key: string) =>
    (await client.query<{ won: boolean }>(`SELECT pg_try_advisory_lock(${key}) AS won`)).rows[0]!.won;

  return {
    url,
    claimServer: () => tryLock("hashtext('skillyard server')"),
    detach: () => client.end(),
    release: () =>
      oneAtATime(home, async () => {
        // The connection is only lost if Postgres has stopped already.
        const isLast = await tryLock(IN_USE_LOCK).catch(() => false);
        await client.end();
        if (isLast) await cluster.run("pg_ctl", ["stop", "--pgdata", cluster.data, "--mode=fast", "--wait"]);
      }),
  };
}

async function oneAtATime<Result>(home: string, work: () => Promise<Result>): Promise<Result> {
  const unlock = await lockfile.lock(home, {
    lockfilePath: path.join(home, "postgres.lock"),
    retries: { forever: true, minTimeout: 50, maxTimeout: 200 },
  });
  try {
    return await work();
  } finally {
    await unlock();
  }
}

interface Cluster {
  folder: string;
  data: string;
  passwordFile: string;
  own: (location: string) => Promise<void>;
  run: (program: string, args: string[]) => Promise<unknown>;
}

async function locateCluster(home: string): Promise<Cluster> {
  const folder = path.join(home, "postgres");
  const data = path.join(folder, "data");
  const account = await chooseAccount(home, folder);
  const major = existsSync(data)
    ? Number(await fs.readFile(path.join(data, "PG_VERSION"), "utf8"))
    : undefined;
  const search = { folder: path.join(home, "postgres-programs"), major, account };
  const programs = await oneAtATime(home, () => findPostgresPrograms(search));
  const env = { PATH: process.env.PATH, LC_ALL: "C" } as unknown as NodeJS.ProcessEnv;
  return {
    folder,
    data,
    passwordFile: path.join(folder, "password"),
    own: (location) => fs.chown(location, account.uid ?? -1, account.gid ?? -1),
    run: (program, args) =>
      promisify(execFile)(path.join(programs, program), args, { ...account, cwd: folder, env }),
  };
}

/** Postgres refuses root, so root runs it as the folder's owner, as `postgres`, or as `nobody`. */
async function chooseAccount(home: string, folder: string): Promise<{ uid?: number; gid?: number }> {
  if (process.getuid?.() !== 0) return {};
  const idOfPostgres = (flag: string) =>
    Number(spawnSync("id", [flag, "postgres"], { encoding: "utf8" }).stdout) || 65534;
  const owner = await fs.stat(folder).catch(() => null);
  const account = owner?.uid
    ? { uid: owner.uid, gid: owner.gid }
    : { uid: idOfPostgres("-u"), gid: idOfPostgres("-g") };

  // That account may pass through the data folder, but not list it.
  await fs.chmod(home, (await fs.stat(home)).mode | 0o001);
  if (spawnSync("test", ["-x", home], account).status !== 0) {
    throw new SetupError(
      `Postgres can't run as root, and its own account can't reach ${home}. Set SKILLYARD_HOME to a folder whose parents anyone may enter, such as /var/lib/skillyard.`,
    );
  }
  return account;
}

async function initialize({ folder, data, passwordFile, own, run }: Cluster): Promise<void> {
  // Made under another name, so that an interrupted first start leaves no half-made cluster.
  const draft = `${data}.new`;
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  await fs.rm(draft, { recursive: true, force: true });
  await fs.writeFile(passwordFile, newSecret(), { mode: 0o600 });
  await Promise.all([own(folder), own(passwordFile)]);
  const access = ["--username", USER, "--pwfile", passwordFile, "--auth=scram-sha-256"];
  await run("initdb", ["--pgdata", draft, ...access, "--encoding=UTF8", "--locale=C"]);
  await fs.rename(draft, data);
}

async function start({ folder, data, passwordFile, run }: Cluster): Promise<string> {
  const logFile = path.join(folder, "log");
  const isRunning = await run("pg_ctl", ["status", "--pgdata", data]).then(Boolean, () => false);
  if (!isRunning) {
    const options = `-h 127.0.0.1 -p ${await getPort({ host: "127.0.0.1" })} -c unix_socket_directories=`;
    await run("pg_ctl", ["start", "--pgdata", data, "--log", logFile, "--options", options, "--wait"]).catch(
      () => {
        throw new SetupError(`Postgres did not start. Its log is ${logFile}.`);
      },
    );
  }
  const port = (await fs.readFile(path.join(data, "postmaster.pid"), "utf8")).split("\n")[3];
  return `postgresql://${USER}:${await fs.readFile(passwordFile, "utf8")}@127.0.0.1:${port}/postgres`;
}
