import { CallError } from "@/lib/engine/sandbox/channel";
import type { JsonObject } from "@/lib/platform/json/json";
import { type Message, msg, sentences } from "@/lib/platform/messages/message";

import type { Connection } from "../../connection";
import type { Receipt } from "../../receipt";
import { nothingCommitted, RolledBackError } from "../rolled-back-error";
import { NotReadOnlyError, type SessionOptions, SqlSession, type UnsentChanges } from "../sql-session";
import { isToken } from "../sql-tokens";
import type { Rows, Statement } from "../statement";
import { type MysqlAnswer, type MysqlClient, MysqlError } from "./mysql-client";
import { fillPlaceholders } from "./mysql-placeholders";
import { accountObstacle, setUpConnection } from "./mysql-set-up";
import {
  mayFailHalfway,
  type MysqlStatement,
  OWN_SAVEPOINT,
  readMysqlStatement,
  transactionObstacle,
} from "./mysql-statements";
import { checkLostTables, checkTableRollsBack, setLastInsertId, withEarlierIds } from "./mysql-tables";
import { toRows } from "./mysql-values";
import { ReadProbe } from "./read-probe";

const [NO_SUCH_TABLE, READ_ONLY_TRANSACTION] = [1146, 1792];

const NOT_ROLLED_BACK = msg(
  "mysql_changes_remain",
  "Changes to a table that can't roll back, such as a MyISAM table, remain.",
);

/** The statement failed, and some of what it did remains. */
class PartlyApplied extends CallError {}

const isChange = ({ kind }: MysqlStatement) => kind === "change" || kind === "query" || kind === "show";

export class MysqlSession extends SqlSession {
  readonly #probe: ReadProbe;
  /** The transaction was rolled back, and the skill has not ended it yet. Its later statements would each commit. */
  #wasRolledBack = false;
  /** The server's open transaction is one that wraps a single statement, and not the skill's. */
  #isWrapping = false;
  #hasTemporaryTables = false;
  /** The temporary tables that the skill made before a pause. */
  readonly #lostTables = new Set<string>();

  constructor(
    private readonly client: MysqlClient,
    private readonly connection: Connection,
    options: SessionOptions,
  ) {
    super(options);
    this.#probe = new ReadProbe(connection, options.timeoutSeconds);
  }

  protected async setUp(): Promise<Message | null> {
    await setUpConnection(this.client, this.connection, this.options.timeoutSeconds);
    return accountObstacle(this.client);
  }

  get isInTransaction(): boolean {
    return (this.client.isInTransaction && !this.#isWrapping) || this.#wasRolledBack;
  }

  get isClosed(): boolean {
    return this.client.isClosed;
  }

  protected async runReadOnly(statement: Statement): Promise<Rows> {
    const parsed = readMysqlStatement(statement.sql);
    const sql = fillPlaceholders(statement, parsed.placeholders);
    this.#checkNotRolledBack(parsed);
    const { client, isInTransaction } = this;
    try {
      if (!isInTransaction) await this.#wrap("START TRANSACTION READ ONLY");
      else if (!client.isInReadOnlyTransaction) await this.#checkOnlyReads(sql);
      return toRows(await client.query(sql), "SELECT");
    } catch (error) {
      if (error instanceof MysqlError && error.errno === READ_ONLY_TRANSACTION) throw new NotReadOnlyError();
      throw error instanceof CallError ? this.#noteFailure(error, isInTransaction) : error;
    } finally {
      if (!isInTransaction && !this.isClosed) await this.#unwrap("COMMIT");
    }
  }

  async #checkOnlyReads(sql: string): Promise<void> {
    await this.#probe.check(sql).catch((error: unknown) => {
      // The probe can't see this session's temporary tables, so such a query counts as a write.
      const isUnseen =
        this.#hasTemporaryTables && error instanceof MysqlError && error.errno === NO_SUCH_TABLE;
      throw isUnseen ? new NotReadOnlyError() : error;
    });
  }

  /** In a transaction, a write applies with all its sets of values or with none, and must be one that can be undone. */
  override async write(statements: Statement[], receipt: Receipt): Promise<Rows> {
    const { client } = this;
    const parsed = readMysqlStatement(statements[0]!.sql);
    await checkLostTables(client, parsed, this.#lostTables);
    if (!client.isInTransaction || !isChange(parsed)) return super.write(statements, receipt);
    await checkTableRollsBack(client, parsed);
    if (statements.length > 1) await client.query(`SAVEPOINT ${OWN_SAVEPOINT}`);
    const rows = await super.write(statements, receipt).catch(async (error: unknown) => {
      if (client.isInTransaction && !this.isClosed) await this.#checkUndoable(receipt, statements.length > 1);
      throw error;
    });
    await this.#checkUndoable(receipt, false);
    return rows;
  }

  /** A rollback warns if the transaction has changed a table that can't roll back, even one to a savepoint just made. */
  async #checkUndoable(receipt: Receipt, undoesWrite: boolean): Promise<void> {
    const { client } = this;
    if (!undoesWrite) await client.query(`SAVEPOINT ${OWN_SAVEPOINT}`);
    const { header } = await client.query(`ROLLBACK TO ${OWN_SAVEPOINT}`);
    if (header!.warningStatus === 0) return;
    const reason = msg(
      "mysql_partly_rolled_back",
      "This statement changed a table that can't roll back, such as a MyISAM table, and that change remains. The rest of the transaction was rolled back. Send the statement outside a transaction, or convert the table to InnoDB.",
    );
    // A rollback that fails has lost its connection, which rolls back too.
    await client.query("ROLLBACK").catch(() => client.close());
    throw this.#noteFailure(new PartlyApplied("failed", reason, "0A000"), true, receipt);
  }

  async execute(statement: Statement, receipt?: Receipt): Promise<Rows> {
    const parsed = readMysqlStatement(statement.sql);
    const { kind, savepoint, tokens } = parsed;
    const sql = fillPlaceholders(statement, parsed.placeholders);
    this.#checkNotRolledBack(parsed);
    const obstacle = transactionObstacle(
      parsed,
      this.hasUncommittedWrites ? "written" : this.isInTransaction ? "open" : "none",
    );
    if (obstacle) throw obstacle;
    if (kind === "schema" && this.isInTransaction && !this.client.isInReadOnlyTransaction)
      await this.command("COMMIT");
    const wasInTransaction = this.isInTransaction;

    // BEGIN commits the open transaction, which has only reads.
    if (kind === "begin") this.uncommitted.succeeded("COMMIT", false);
    this.uncommitted.sending(!wasInTransaction || kind === "commit", receipt);
    try {
      const rows = toRows(await this.#send(sql, parsed), kind.toUpperCase());
      this.uncommitted.succeeded(rows.command, this.isInTransaction, savepoint);
      if (kind === "use") this.#probe.follow("database", sql);
      if (kind === "set" && tokens.some(({ text }) => /^(@@[\w.]*)?sql_mode$/i.test(text)))
        this.#probe.follow("sql_mode", sql);
      if (kind === "call" || tokens.slice(0, 4).some((token) => isToken(token, "temporary")))
        this.#hasTemporaryTables = true;
      return rows;
    } catch (error) {
      const failure = this.#noteFailure(error as CallError, wasInTransaction && kind !== "commit", receipt);
      if (mayFailHalfway(parsed) && receipt?.outcome === "failed") receipt.settle("unknown", receipt.error);
      throw failure;
    }
  }

  async #send(sql: string, parsed: MysqlStatement): Promise<MysqlAnswer> {
    const { client } = this;
    if (parsed.kind === "begin" && !this.options.mayWrite)
      return client.query(
        `START TRANSACTION READ ONLY${/snapshot/i.test(sql) ? ", WITH CONSISTENT SNAPSHOT" : ""}`,
      );
    if (parsed.kind === "call") return this.#call(sql);
    if (client.isInTransaction || !isChange(parsed)) return client.query(sql);

    // Only a rollback tells whether a statement that failed has left a part of its changes.
    await this.#wrap("START TRANSACTION");
    const answer = await client.query(sql).catch(async (error: CallError) => {
      const { header } = await this.#unwrap("ROLLBACK").catch(() => Promise.reject(error));
      if (header!.warningStatus === 0) throw error;
      throw new PartlyApplied("failed", sentences(NOT_ROLLED_BACK, error.reason), error.sqlstate);
    });
    await this.#unwrap("COMMIT");
    return answer;
  }

  async #wrap(start: string): Promise<void> {
    this.#isWrapping = true;
    await this.client.query(start);
  }

  async #unwrap(end: string): Promise<MysqlAnswer> {
    return this.client.query(end).finally(() => (this.#isWrapping = this.client.isInTransaction));
  }

  /** A procedure can switch autocommit off, and leave a transaction open. */
  async #call(sql: string): Promise<MysqlAnswer> {
    const { client } = this;
    try {
      const answer = await client.query(sql);
      if (!client.isInTransaction) return answer;
      throw new CallError(
        "failed",
        msg(
          "mysql_procedure_left_transaction",
          "The procedure left a transaction open, which was rolled back. End the transaction with COMMIT.",
        ),
      );
    } finally {
      if (!this.isClosed) {
        await client.query("ROLLBACK");
        await client.query("SET autocommit = 1");
      }
    }
  }

  /** MySQL undoes only the statement that failed, except after a deadlock and its like. Returns the error to throw. */
  #noteFailure(failure: CallError, wasInTransaction: boolean, receipt?: Receipt): CallError {
    if (this.isClosed) this.uncommitted.disconnected();
    else this.uncommitted.refused(failure.reason, this.client.isInTransaction, receipt);
    this.#wasRolledBack = wasInTransaction && !this.client.isInTransaction;
    if (failure instanceof PartlyApplied) receipt?.settle("partial", failure.reason);
    const isLost = this.#wasRolledBack || (wasInTransaction && this.isClosed);
    return isLost ? new RolledBackError(failure.code, failure.reason, failure.sqlstate) : failure;
  }

  #checkNotRolledBack({ kind, savepoint }: MysqlStatement): void {
    if (!this.#wasRolledBack) return;
    const startsAfresh = kind === "begin" || (kind === "rollback" && !savepoint);
    this.#wasRolledBack = !startsAfresh && kind !== "commit";
    if (startsAfresh) return;
    if (kind === "commit") throw nothingCommitted();
    throw new CallError(
      "failed",
      msg(
        "mysql_transaction_rolled_back",
        "An error rolled the whole transaction back. Roll back, and then restart the transaction from its first statement.",
      ),
      "25000",
    );
  }

  withEarlierIds(statement: Statement, row: JsonObject): Promise<Statement> {
    return withEarlierIds(this.client, statement, row);
  }

  async catchUp({ insertId, wasRolledBack, temporaryTables = [] }: UnsentChanges): Promise<void> {
    for (const table of temporaryTables) this.#lostTables.add(table);
    if (insertId) await setLastInsertId(this.client, insertId);
    if (wasRolledBack && this.client.isInTransaction) await this.command("ROLLBACK");
    if (wasRolledBack) this.#wasRolledBack = true;
  }

  /** An id that the statement gave itself is not remembered. A connection that is lost here fails the next statement. */
  protected override async rewindInsertId(first: string, last: string): Promise<void> {
    const sql = `DO IF(LAST_INSERT_ID() = ${last}, LAST_INSERT_ID(${first}), 0)`;
    await this.client.query(sql).catch(() => {});
  }

  protected disconnect(): void {
    this.client.close();
    this.#probe.close();
  }
}
