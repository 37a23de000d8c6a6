import type { Duplex } from "node:stream";

import pg from "pg";

import { CallError } from "@/lib/engine/sandbox/channel";
import type { JsonObject } from "@/lib/platform/json/json";
import { type Message, msg, verbatim } from "@/lib/platform/messages/message";

import type { Connection } from "../../connection";
import type { Receipt } from "../../receipt";
import { statementFailed } from "../../sockets";
import { limitAnswers } from "../database-socket";
import { earlierIdsOf, readInsert, withColumns } from "../repeat-insert";
import { RolledBackError } from "../rolled-back-error";
import { NotReadOnlyError, type SessionOptions, SqlSession, type UnsentChanges } from "../sql-session";
import { toParameter } from "../sql-values";
import { type Rows, type Statement, wordsOf } from "../statement";
import { sessionSettingsOf } from "./postgres-connect";

const CURSOR = "DECLARE skillyard NO SCROLL CURSOR FOR ";

/** Counts the subtransactions that have written. Each locks its own transaction id, as the main transaction does. */
const COUNT_WRITERS = `
  SELECT CASE WHEN pg_catalog.txid_current_if_assigned() IS NULL THEN 0 ELSE (
    SELECT count(*)::int - 1 FROM pg_catalog.pg_locks WHERE pid = pg_catalog.pg_backend_pid() AND locktype = 'transactionid'
  ) END AS writers`;

const WRITABLE_COLUMNS = `SELECT attname::text FROM pg_catalog.pg_attribute
  WHERE attrelid = $1::regclass AND attnum > 0 AND attgenerated = ''`;

export class PostgresSession extends SqlSession {
  readonly #expectAnswer: () => void;
  #hasNotified = false;

  constructor(
    private readonly client: pg.Client,
    private readonly connection: Connection,
    options: SessionOptions,
  ) {
    super(options);
    this.#expectAnswer = limitAnswers(this.#socket);
    client.on("notice", ({ message }) => {
      if (message?.startsWith("Async_Notify(")) this.#hasNotified = true;
    });
  }

  protected async setUp(): Promise<Message | null> {
    const row = await this.#queryInternal<{ is: boolean | null }>(
      `${sessionSettingsOf(this.connection)};
       SELECT bool_or(pg_has_role(session_user, oid, 'MEMBER')) AS is FROM pg_roles WHERE rolsuper`,
    );
    return row.is === false
      ? null
      : msg(
          "postgres_account_superuser",
          "This connection signs in as a superuser, which can't be limited to reading. Ask an admin to use an ordinary role.",
        );
  }

  get #socket(): Duplex {
    return this.client.connection.stream;
  }

  get isInTransaction(): boolean {
    return this.client.getTransactionStatus() !== "I";
  }

  get isClosed(): boolean {
    return this.#socket.destroyed;
  }

  /** The query's locks and settings last as they normally would. */
  protected async runReadOnly(statement: Statement): Promise<Rows> {
    if (this.isInTransaction) return this.#readInSavepoint(statement);
    await this.command("BEGIN");
    try {
      return await this.#readInSavepoint(statement);
    } finally {
      // After an error, this rolls back.
      if (!this.isClosed) await this.command("COMMIT");
    }
  }

  /**
   * A cursor accepts only a query, and the savepoint is read-only. Two kinds of write still pass, so both are checked: NOTIFY,
   * which `trace_notify` reports, and (before Postgres 16) large objects, which take a transaction id.
   */
  async #readInSavepoint(statement: Statement): Promise<Rows> {
    const sql = CURSOR + statement.sql;
    this.#hasNotified = false;
    try {
      const before = await this.#queryInternal<{ writers: number }>(
        `SAVEPOINT skillyard; SET TRANSACTION READ ONLY; SET LOCAL trace_notify = on; SET LOCAL client_min_messages = debug1;
         SELECT pg_catalog.set_config('statement_timeout', '${Math.ceil(this.options.timeoutSeconds * 1000)}', true)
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

  async execute(statement: Statement, receipt?: Receipt): Promise<Rows> {
    const words = wordsOf(statement.sql);
    const wasInTransaction = this.isInTransaction;
    this.uncommitted.sending(!wasInTransaction || ["commit", "end"].includes(words[0] ?? ""), receipt);
    try {
      const rows = await this.#send(statement);
      const namesSavepoint = rows.command !== "ROLLBACK" || words.includes("to");
      this.uncommitted.succeeded(
        rows.command,
        this.isInTransaction,
        namesSavepoint ? words.at(-1) : undefined,
      );
      return rows;
    } catch (error) {
      const failure = await this.#toCallError(error);
      if (this.isClosed) this.uncommitted.disconnected();
      else this.uncommitted.refused(failure.reason, this.isInTransaction, receipt);
      if (!wasInTransaction || !this.isInTransaction) throw failure;
      throw new RolledBackError(failure.code, failure.reason, failure.sqlstate);
    }
  }

  /** Fails the transaction again, or its other writes could commit without the one that failed. */
  async catchUp({ wasRolledBack }: UnsentChanges): Promise<void> {
    if (!wasRolledBack) return;
    if (!this.isInTransaction) await this.command("BEGIN");
    await this.command("SELECT 'A statement failed before the run paused'::int").catch(() => {});
  }

  async withEarlierIds(statement: Statement, row: JsonObject): Promise<Statement> {
    const { table, given } = readInsert(statement.sql);
    const { rows } = await this.execute({ sql: WRITABLE_COLUMNS, params: [table], types: [] });
    const missing = rows.map(([name]) => name!).filter((name) => !given.includes(name));
    const ids = earlierIdsOf(row, missing).map((name) => ({
      name: pg.escapeIdentifier(name),
      value: row[name]!,
    }));
    return withColumns(statement, ids, "OVERRIDING SYSTEM VALUE");
  }

  protected disconnect(): void {
    this.client.end().catch(() => {});
  }

  /** Only for Skillyard's own SQL, because it allows several statements. Returns the first row of the last one. */
  async #queryInternal<Row extends object>(sql: string): Promise<Row> {
    this.#expectAnswer();
    const results = [await this.client.query<Row>(sql)].flat();
    return results.at(-1)!.rows[0]!;
  }

  #send({ sql, params, types }: Statement): Promise<Rows> {
    this.#expectAnswer();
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
      ? new CallError("failed", verbatim(error.message), error.code)
      : statementFailed(error);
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
