// MySQL can't make an open transaction read-only for one query. So a query inside such a transaction is first prepared
// on a second connection, which is read-only. Preparing runs nothing, but opens every table that the query's functions
// and views could write to, and the server refuses that.

import mysql from "mysql2";

import type { Connection } from "../../connection";
import { MysqlClient } from "./mysql-client";
import { setUpConnection } from "./mysql-set-up";

/** The probe could wait behind an ALTER TABLE that waits for the skill's own transaction. The server can't see that cycle. */
const LOCK_WAIT_SECONDS = 5;

export class ReadProbe {
  #client: MysqlClient | undefined;
  readonly #followed = new Map<string, string>();
  #isClosed = false;

  constructor(
    private readonly connection: Connection,
    private readonly timeoutSeconds: number,
  ) {}

  /** The session has changed a setting with this statement. Both settings decide which function a name means. */
  follow(setting: "database" | "sql_mode", sql: string): void {
    this.#followed.set(setting, sql);
    this.#client?.close();
  }

  /** Throws the server's error if the query could write, or can't be prepared. */
  async check(sql: string): Promise<void> {
    const client = this.#client && !this.#client.isClosed ? this.#client : await this.#connect();
    await client.query(`PREPARE skillyard FROM ${mysql.escape(sql)}`);
  }

  close(): void {
    this.#isClosed = true;
    this.#client?.close();
  }

  async #connect(): Promise<MysqlClient> {
    const client = (this.#client = await MysqlClient.connect(this.connection));
    if (this.#isClosed) client.close();
    try {
      await setUpConnection(client, this.connection, this.timeoutSeconds);
      for (const sql of this.#followed.values()) await client.query(sql);
      await client.query(`SET lock_wait_timeout = ${LOCK_WAIT_SECONDS}`);
      await client.query("SET SESSION TRANSACTION READ ONLY");
      return client;
    } catch (error) {
      // A probe that is only half set up would accept a write.
      client.close();
      throw error;
    }
  }
}
