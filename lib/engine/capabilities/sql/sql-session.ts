import type { JsonObject } from "@/lib/platform/json/json";
import { type Message, msg } from "@/lib/platform/messages/message";

import type { Receipt } from "../receipt";
import { permissionDenied } from "../request";
import { connectingFailed } from "../sockets";
import type { Rows, Statement } from "./statement";
import { UncommittedWrites } from "./uncommitted-writes";

/** The server found that a statement which looks like a query would write. */
export class NotReadOnlyError extends Error {}

export interface SessionOptions {
  stopped: AbortSignal;
  /** The server ends a query after this long, unless it has a limit of its own. */
  timeoutSeconds: number;
  /** Whether the skill was granted `database.write`. */
  mayWrite: boolean;
  /** True for `db.connect`, and false for `db.query`. */
  hasCursors: boolean;
}

/** What the skill was told has happened in its session, by a dry run or a replay that sent nothing. */
export interface UnsentChanges {
  /** The id that the last INSERT was answered with. */
  insertId?: string;
  /** An error failed the whole transaction, and the skill has not rolled back. */
  wasRolledBack?: boolean;
  temporaryTables?: string[];
}

/** One connection to a team's database, for one attempt of one run. */
export abstract class SqlSession {
  protected readonly uncommitted = new UncommittedWrites();
  /** Why the account can't be held to reading, or null if it can. */
  #readObstacle: Message | null = null;
  #closedUncommitted = false;
  readonly #onStopped = () => this.close();

  constructor(protected readonly options: SessionOptions) {}

  abstract get isInTransaction(): boolean;
  abstract get isClosed(): boolean;

  /** Runs a statement without the read-only checks. A write's receipt is settled when its transaction ends. */
  abstract execute(statement: Statement, receipt?: Receipt): Promise<Rows>;

  /** Makes an INSERT give its row the same ids again. `row` is what it answered before it was rolled back. */
  abstract withEarlierIds(statement: Statement, row: JsonObject): Promise<Statement>;

  /** Applies Skillyard's own settings. Returns why the account can't be held to reading, or null. */
  protected abstract setUp(): Promise<Message | null>;
  protected abstract runReadOnly(statement: Statement): Promise<Rows>;
  protected abstract disconnect(): void;

  /** Makes the session behave as the skill expects. */
  abstract catchUp(changes: UnsentChanges): Promise<void>;

  /** For a database that remembers its last new id: a write of several rows answers with the first of them. */
  protected async rewindInsertId(_first: string, _last: string): Promise<void> {}

  /** Call once, before any statement. */
  async start(host: string): Promise<this> {
    const { stopped } = this.options;
    stopped.addEventListener("abort", this.#onStopped);
    try {
      stopped.throwIfAborted();
      this.#readObstacle = await this.setUp();
      return this;
    } catch (error) {
      this.close();
      throw connectingFailed(host, error);
    }
  }

  get hasUncommittedWrites(): boolean {
    return this.#closedUncommitted || !this.uncommitted.isEmpty;
  }

  /** A superuser's query can use files and reach other servers, which a read-only transaction doesn't prevent. */
  checkNotSuperuser(): void {
    if (this.#readObstacle) throw permissionDenied(this.#readObstacle);
  }

  /** Runs a query in the open transaction, or in a new one. Throws `NotReadOnlyError` if it would write. */
  async read(statement: Statement, receipt: Receipt): Promise<Rows> {
    this.checkNotSuperuser();
    // A skill that can't write can't lose an update, so it keeps its reads over a pause.
    if (this.options.mayWrite && this.isInTransaction) this.uncommitted.addRead(receipt);
    return this.runReadOnly(statement);
  }

  /** Runs one statement with each of its sets of values, as one effect. */
  async write(statements: Statement[], receipt: Receipt): Promise<Rows> {
    const commitsEach = !this.isInTransaction;
    let [last, rowCount] = [undefined as Rows | undefined, 0];
    let insertId: string | undefined;
    for (const [done, statement] of statements.entries()) {
      last = await this.execute(statement, receipt).catch((error: unknown) => {
        if (commitsEach && done > 0)
          receipt.settle(
            "partial",
            msg(
              "sql_partly_committed",
              "The first {done, number} of {total, number} statements were committed. {cause}",
              { done, total: statements.length, cause: receipt.error ?? "" },
            ),
          );
        throw error;
      });
      rowCount += last.rowCount ?? 0;
      insertId ??= last.insertId;
    }
    if (insertId && last!.insertId && insertId !== last!.insertId)
      await this.rewindInsertId(insertId, last!.insertId);
    return { ...last!, rowCount, insertId };
  }

  command(sql: string): Promise<Rows> {
    return this.execute({ sql, params: [], types: [] });
  }

  /** Rolls back uncommitted writes. */
  close(): void {
    this.options.stopped.removeEventListener("abort", this.#onStopped);
    this.#closedUncommitted = this.hasUncommittedWrites;
    this.uncommitted.disconnected();
    this.disconnect();
  }
}
