import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import getPort from "get-port";
import mysql from "mysql2/promise";
import { afterAll, inject, onTestFinished, type TestContext, vi } from "vitest";
import which from "which";

import { addConnection } from "./runs";
import { allowPrivate } from "./servers";

const find = (name: string) => which.sync(name, { path: `${process.env.PATH}:/usr/sbin`, nothrow: true });

/** MariaDB, or the MySQL whose `mysqld` is named in SKILLYARD_TEST_MYSQLD. Its certificate is for 127.0.0.1. */
async function startServer(program: string, folder: string, stops: (() => Promise<unknown>)[]) {
  const isMysql = Boolean(process.env.SKILLYARD_TEST_MYSQLD);
  const [data, socketPath, key] = ["data", "socket", "key.pem"].map((name) => path.join(folder, name));
  const common = ["--no-defaults", `--datadir=${data}`, `--user=${os.userInfo().username}`];
  const small = isMysql
    ? ["--mysqlx=OFF", "--skip-log-bin"]
    : ["--innodb-log-file-size=4M", "--debug-no-sync"];
  const [installer, ...options] = isMysql
    ? [program, "--initialize-insecure"]
    : [find("mariadb-install-db")!, "--auth-root-authentication-method=normal", "--skip-test-db", ...small];
  await promisify(execFile)(installer, [...common, ...options]);
  fs.writeFileSync(key!, inject("tlsKey"));
  const port = await getPort({ host: "127.0.0.1" });
  // oxfmt-ignore
  const server = spawn(program, [
    ...common, ...small, "--bind-address=127.0.0.1", `--port=${port}`, `--socket=${socketPath}`, "--skip-name-resolve",
    `--ssl-key=${key}`, `--ssl-cert=${process.env.NODE_EXTRA_CA_CERTS}`, "--secure-file-priv=", "--local-infile=1",
    "--innodb-flush-log-at-trx-commit=0",
    // Defaults that a skill's session must not inherit.
    "--sql-mode=STRICT_ALL_TABLES,ANSI_QUOTES,NO_BACKSLASH_ESCAPES", "--character-set-server=gbk", "--autocommit=0",
  ], { stdio: "ignore" });
  const exited = once(server, "exit");
  stops.push(() => (server.kill("SIGKILL"), exited));
  const connectAsRoot = () => mysql.createConnection({ socketPath, user: "root", multipleStatements: true });
  await (await vi.waitFor(connectAsRoot, { timeout: 60_000, interval: 100 })).end();
  return { host: `127.0.0.1:${port}`, connectAsRoot };
}

/** One real server for the test file. Returns a function that gives a test a database on it, as the connection `shop`. */
export function withMysql() {
  const program = process.env.SKILLYARD_TEST_MYSQLD ?? find("mariadbd");
  const stops: (() => Promise<unknown>)[] = [];
  let server: ReturnType<typeof startServer> | undefined;
  let [folder, count] = ["", 0];
  afterAll(async () => {
    await Promise.all(stops.map((stop) => stop()));
    if (folder) fs.rmSync(folder, { recursive: true });
  });

  return async ({ skip }: TestContext, setUp: string) => {
    if (!program) return skip("MariaDB is not installed");
    folder ||= fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-mysql-"));
    const { host, connectAsRoot } = await (server ??= startServer(program, folder, stops));
    const [root, name] = [await connectAsRoot(), `shop${++count}`];
    onTestFinished(() => root.destroy());
    await root.query(`SET autocommit = 1; CREATE DATABASE ${name} CHARACTER SET utf8mb4; USE ${name};
      CREATE USER ${name} IDENTIFIED BY 'p@ss'; GRANT ALL ON ${name}.* TO ${name}; ${setUp}`);
    allowPrivate(host);
    const url = `mysql://${name}:p%40ss@${host}/${name}`;
    await addConnection("shop", url);
    const rows = async (sql: string) => (await root.query(sql))[0] as any[];
    const column = async (sql: string) => (await rows(sql)).map((row) => Object.values(row)[0]);
    return { name, host, url, folder, rows, column };
  };
}
