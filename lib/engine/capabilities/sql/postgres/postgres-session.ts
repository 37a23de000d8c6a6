import type { Duplex } from "node:stream";

import pg from "pg";

import { CallError } from "@/lib/engine/sandbox/channel";
import { LIMITS } from "@/lib/platform/limits";

import type { Connection } from "../connection";
import type { Receipt } from "../receipt";
import { permissionDenied } from "../request";
import { answerTooLarge, callFailed } from "../sockets";
import { connectToDatabase, sessionSettingsOf } from "./postgres-connect";
import type { Statement } from "./sql-statements";
import { toParameter } from "./sql-values";
import { UncommittedWrites } from "./uncommitted-writes";

export type Rows = pg.QueryArrayResult<(string | null)[]>;

/** Postgres found that a statement which looks like a query would write. */
export class NotReadOnlyError extends Error {}

const CURSOR = "DECLARE skillyard NO SCROLL CURSOR FOR ";

/** Counts the subtransactions that have written. Each locks its own transaction id, as the main transaction does. */
const COUNT_WRITERS = `
  SELECT CASE WHEN pg_catalog.txid_current_if_assigned() IS NULL THEN 0 ELSE (
    SELECT count(*)::int - 1 FROM pg_catalog.pg_locks WHERE pid = pg_catalog.pg_backend_pid() AND locktype = 'transactionid'
  ) END AS writers`;

/** One connection to a team's database, for one attempt of one run. */
export class PostgresSession {
  readonly #uncommitted = new UncommittedWrites();
  #bytesLeft = 0;
  #isSuperuser = true;
  #hasNotified = false;
  #closedUncommitted = false;

  private constructor(private readonly client: pg.Client) {
    // pg holds a whole answer in memory, so its size is counted as it arrives.
    this.#socket.on("data", ({ length }: Buffer) => {
      if ((this.#bytesLeft -= length) < 0) this.#socket.destroy(answerTooLarge());
    });
    client.on("notice", ({ message }) => {
      if (message?.startsWith("Async_Notify(")) this.#hasNotified = true;
    });
  }

  static async open(connection: Connection, stopped: AbortSignal): Promise<PostgresSession> {
    const session = new PostgresSession(await connectToDatabase(connection));
    stopped.addEventListener("abort", () => session.close());
    try {
      stopped.throwIfAborted();
      const row = await session.#queryInternal<{ is: boolean | null }>(
        `${sessionSettingsOf(connection)};
         SELECT bool_or(pg_has_role(session_user, oid, 'MEMBER')) AS is FROM pg_roles WHERE rolsuper`,
      );
      session.#isSuperuser = row.is ?? true;
      return session;
    } catch (error) {
      session.close();
      throw callFailed(`Connecting to ${connection.host}`, error);
    }
  }

  get #socket(): Duplex {
    return this.client.connection.stream;
  }

  get isInTransaction(): boolean {
    return this.client.getTransactionStatus() !== "I";
  }

  get hasUncommittedWrites(): boolean {
    return this.#closedUncommitted || !this.#uncommitted.isEmpty;
  }

  get isClosed(): boolean {
    return this.#socket.destroyed;
  }

  /** A superuser's query can write files and reach other servers, which a read-only transaction doesn't prevent. */
  checkNotSuperuser(): void {
    if (this.#isSuperuser)
      throw permissionDenied(
        "This connection signs in as a superuser, who can't be held to reading. An admin can give it an ordinary role.",
      );
  }

  /** Runs a query in the open transaction, or in a new one. Its locks and settings last as they normally would. */
  async read(statement: Statement, seconds: number, receipt?: Receipt): Promise<Rows> {
    this.checkNotSuperuser();
    if (receipt && this.isInTransaction) this.#uncommitted.addRead(receipt);
    if (this.isInTransaction) return this.#readInSavepoint(statement, seconds);
    await this.command("BEGIN");
    try {
      return await this.#readInSavepoint(statement, seconds);
    } finally {
      // After an error, this rolls back.
      if (!this.isClosed) await this.command("COMMIT");
    }
  }

  /**
   * A cursor accepts only a query, and the savepoint is read-only. Two kinds of write still pass, so both are checked: NOTIFY,
   * which `trace_notify` reports, and (before Postgres 16) large objects, which take a transaction id.
   */
  async #readInSavepoint(statement: Statement, seconds: number): Promise<Rows> {
    const sql = CURSOR + statement.sql;
    this.#hasNotified = false;
    try {
      const before = await this.#queryInternal<{ writers: number }>(
        `SAVEPOINT skillyard; SET TRANSACTION READ ONLY; SET LOCAL trace_notify = on; SET LOCAL client_min_messages = debug1;
         SELECT pg_catalog.set_config('statement_timeout', '${Math.ceil(seconds * 1000)}', true)
         WHERE pg_catalog.current_setting('statement_timeout') = '0'; ${COUNT_WRITERS}`,
      );
      await this.#send({ ...statement, sql });
      const rows = await this.#send({ sql: "FETCH ALL FROM skillyard", params: [], types: [] });
      const after = await this.#queryInternal<{ writers: number }>(`CLOSE skillyard; ${COUNT_WRITERS}`);
      if (!this.#hasNotified && after.writers === before.writers) {
        await this.command("RELEASE skillyard");
        return rows;
      }
    } catch (error) {
      // The savepoint is not rolled back, so that the error aborts the transaction as usual.
      if (!wouldWrite(error, sql)) throw await this.#toCallError(error);
    }
    await this.#queryInternal("ROLLBACK TO skillyard; RELEASE skillyard").catch(async (error: unknown) => {
      throw await this.#toCallError(error);
    });
    throw new NotReadOnlyError();
  }

  /** Runs a statement without the read-only checks. A write's receipt is settled when its transaction ends. */
  async execute(statement: Statement, receipt?: Receipt): Promise<Rows> {
    this.#uncommitted.sending(statement.sql, this.isInTransaction, receipt);
    try {
      const rows = await this.#send(statement);
      this.#uncommitted.succeeded(statement.sql, rows.command, this.isInTransaction);
      return rows;
    } catch (error) {
      const failure = await this.#toCallError(error);
      if (this.isClosed) this.#uncommitted.disconnected();
      else this.#uncommitted.refused(failure.message, this.isInTransaction, receipt);
      throw failure;
    }
  }

  command(sql: string): Promise<Rows> {
    return this.execute({ sql, params: [], types: [] });
  }

  /** Rolls back uncommitted writes. */
  close(): void {
    this.#closedUncommitted = this.hasUncommittedWrites;
    this.#uncommitted.disconnected();
    this.client.end().catch(() => {});
  }

  /** Only for Skillyard's own SQL, because it allows several statements. Returns the first row of the last one. */
  async #queryInternal<Row extends object>(sql: string): Promise<Row> {
    this.#bytesLeft = LIMITS.callBytes;
    const results = [await this.client.query<Row>(sql)].flat();
    return results.at(-1)!.rows[0]!;
  }

  #send({ sql, params, types }: Statement): Promise<Rows> {
    this.#bytesLeft = LIMITS.callBytes;
    const query = {
      text: sql,
      values: params.map(toParameter),
      rowMode: "array",
      // The extended protocol allows only one statement, so a second can't be hidden after a semicolon.
      queryMode: "extended",
      // pg reads both the parameters' types and the answer's parsers from this one field.
      types: Object.assign([...types], { getTypeParser: () => String }),
    } as const;
    return this.client.query(query);
  }

  async #toCallError(error: unknown): Promise<CallError> {
    // pg reports an error before it learns the transaction's new status, which an empty query waits for.
    await this.#queryInternal("").catch(() => this.#socket.destroy());
    return error instanceof pg.DatabaseError
      ? new CallError("failed", error.message, error.code)
      : callFailed("The statement", error);
  }
}

function wouldWrite(error: unknown, sql: string): boolean {
  if (!(error instanceof pg.DatabaseError)) return false;
  const [READ_ONLY_TRANSACTION, SYNTAX_ERROR] = ["25006", "42601"];
  const unexpected =
    error.code === SYNTAX_ERROR
      ? Array.from(sql)
          .slice(Number(error.position) - 1)
          .join("")
      : "";
  return (
    error.code === READ_ONLY_TRANSACTION ||
    error.routine === "transformDeclareCursorStmt" ||
    /^(insert|update|delete|merge)\b/i.test(unexpected)
  );
}
