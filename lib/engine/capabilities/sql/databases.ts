import type { z } from "zod";

import { CallError } from "@/lib/engine/sandbox/channel";
import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

import type { UndoneStatement } from "../approval/journal-entry";
import type { Connection } from "../connection";
import type { Receipt } from "../receipt";
import { type CallContext, resolveAllowedAddresses, parseCallArgs } from "../request";
import { endRequest, executeRequest, queryRequest } from "./database-calls";
import { loadDialect } from "./load-dialect";
import { findMysqlConnection } from "./mysql/find-connection";
import { nothingCommitted, RolledBackError } from "./rolled-back-error";
import { CURSOR_CHANGE, CURSOR_ROWS, OBJECT_CHANGE, OBJECT_ROWS } from "./sql-answers";
import type { TransactionState } from "./sql-dialect";
import { NotReadOnlyError, type SqlSession, type UnsentChanges } from "./sql-session";
import { type Rows, type Statement, withoutRowLocks } from "./statement";
import { SessionSettings, statementContent } from "./statement-content";

const MAX_SESSIONS = 8;

/** What the skill has done in a session. It includes the calls that a dry run or a replay answered without sending. */
interface SessionHistory {
  settings: SessionSettings;
  transaction: TransactionState;
  unsent: UnsentChanges;
}

type Work = (session: SqlSession, receipt: Receipt, undone?: UndoneStatement) => Promise<Rows>;

/** An attempt's open database sessions. `db.query` shares one per connection, and each `db.connect` has its own. */
export class Databases {
  readonly #sessions = new Map<string, SqlSession>();
  readonly #histories = new Map<string, SessionHistory>();

  /** `connections` only say which dialect a statement is in. The broker checks the grant, and gives the one to use. */
  constructor(private readonly connections: Map<string, Connection>) {}

  async query(args: unknown, context: CallContext): Promise<Json> {
    const { connection, sql, ...run } = parseCallArgs(queryRequest, args);
    return this.#run({ connection, session: 0, autocommit: true, sql, runs: [run] }, context, false);
  }

  async execute(args: unknown, context: CallContext): Promise<Json> {
    return this.#run(parseCallArgs(executeRequest, args), context, true);
  }

  async findMysql(args: unknown, { manifest }: CallContext): Promise<Json> {
    return findMysqlConnection(args, manifest, this.connections);
  }

  /** Needs no permission check: a transaction holds only statements that were already allowed. */
  async end(args: unknown): Promise<Json> {
    const { connection, session: number, how } = parseCallArgs(endRequest, args);
    const key = `${number} ${connection}`;
    const [session, history] = [this.#sessions.get(key), this.#histories.get(key)];
    const wasRolledBack = history?.unsent.wasRolledBack;
    if (history) [history.transaction, history.unsent.wasRolledBack] = ["none", false];
    if (how === "close") {
      session?.close();
      this.#sessions.delete(key);
      this.#histories.delete(key);
      return null;
    }
    if (wasRolledBack) await session?.catchUp({ wasRolledBack });
    // MySQL refuses such a commit. Postgres does so only if it loses writes, and then a session is open.
    if (wasRolledBack && !session && how === "commit" && this.connections.get(connection)?.kind === "mysql")
      throw nothingCommitted();
    if (session?.isInTransaction) {
      const hadWrites = session.hasUncommittedWrites;
      const { command } = await session.command(how);
      if (hadWrites && command.toLowerCase() !== how)
        throw new CallError(
          "failed",
          msg(
            "sql_commit_after_failure",
            "Nothing was committed, because a statement in the transaction had failed.",
          ),
          "25P02",
        );
    }
    return null;
  }

  closeAll(): string[] {
    const uncommitted = [...this.#sessions]
      .filter(([, session]) => session.hasUncommittedWrites)
      .map(([key]) => key.replace(/^\S+ /, ""));
    for (const session of this.#sessions.values()) session.close();
    this.#sessions.clear();
    this.#histories.clear();
    return uncommitted;
  }

  /** Tries a query as a read first, and lets the server decide. Every other statement is checked as a write. */
  async #run(
    { connection: name, session: number, autocommit, sql: written, runs }: z.output<typeof executeRequest>,
    { manifest, stopped, submit }: CallContext,
    hasCursors: boolean,
  ): Promise<Json> {
    const key = `${number} ${name}`;
    const history = this.#histories.get(key) ?? {
      settings: new SessionSettings(),
      transaction: "none",
      unsent: {},
    };
    this.#histories.set(key, history);
    const dialect = await loadDialect(this.connections.get(name));
    const plan = dialect.plan(
      runs.map((run) => ({ sql: written, ...run })),
      { autocommit, transaction: history.transaction },
    );
    history.transaction = plan.transactionAfter ?? history.transaction;
    const { sql, setting, refusal } = plan;
    const [rowsFormat, changeFormat] = hasCursors
      ? [CURSOR_ROWS, CURSOR_CHANGE]
      : [OBJECT_ROWS, OBJECT_CHANGE];
    const format = plan.answersWithId ? changeFormat : rowsFormat;
    const isGranted = (capability: string) => manifest.grants.capabilities.includes(capability);
    const mayWrite = isGranted("database.write");

    /** Without `work`, the call is refused, and recorded as any other refusal is. */
    const attempt = (capability: string, work: Work | null, action = sql) => {
      let wasPerformed = false;
      return submit({
        capability,
        targets: [name],
        action,
        detail: runs.flatMap(({ params }) => (params.length > 0 ? [stringifyJson(params)] : [])).join("\n"),
        times: runs.length,
        through: { service: "database", name },
        content: () => [
          ...statementContent(
            dialect.fieldName,
            sql,
            runs.map(({ params }) => params),
          ),
          ...history.settings.content,
        ],
        answers: format,
        dryRunReply: format.empty,
        changesSession: plan.changesSession,
        prepare: async (connection) => {
          if (!work) throw refusal!;
          await resolveAllowedAddresses(connection);
          return async (receipt, undone) => {
            wasPerformed = true;
            const { timeoutSeconds } = manifest.executor!;
            const session = await this.#open(key, () =>
              dialect.open(connection, { stopped, timeoutSeconds, mayWrite, hasCursors }),
            );
            await session.catchUp(history.unsent);
            history.unsent = {};
            if (!autocommit && plan.needsTransaction && !session.isInTransaction)
              await session.command("BEGIN");
            return format.fromRows(await work(session, receipt, undone));
          };
        },
      }).catch((error: unknown) => {
        if (error instanceof RolledBackError && !wasPerformed) history.unsent.wasRolledBack = true;
        throw error;
      });
    };

    const statements = runs.map((run) => ({ sql, ...run }));
    const only = statements.length === 1 ? statements[0] : undefined;
    const [forgetSetting] = setting ? statements.map((each) => history.settings.note(setting, each)) : [];
    // Counts as a read, so that a dry run has the same settings and transactions as the real run.
    if (only && plan.controlsSession && isGranted("database.read"))
      return attempt("database.read", (session) => session.execute(only)).catch((error: unknown) => {
        // Or a SET that fails would hide the value that still holds.
        forgetSetting?.();
        throw error;
      });
    /** Undefined if the server finds that the statement would write. */
    const tryRead = (statement: Statement) =>
      attempt("database.read", (session, receipt) => session.read(statement, receipt), statement.sql).catch(
        (error: unknown) => {
          if (!(error instanceof NotReadOnlyError)) throw error;
        },
      );
    const read = only && dialect.mayBeRead(only) ? await tryRead(only) : undefined;
    if (read !== undefined) return read;
    if (refusal) return attempt(mayWrite ? "database.write" : "database.read", null);

    let wasSent = false;
    const reply = await attempt("database.write", async (session, receipt, undone) => {
      wasSent = true;
      const [row] = undone?.keepsIds ? (format.read(undone.reply ?? format.empty) as JsonObject[]) : [];
      return session.write(row ? [await session.withEarlierIds(only!, row)] : statements, receipt);
    });
    if (plan.answersWithId && !wasSent) {
      const [{ insertId }] = format.read(reply) as [{ insertId: Json }];
      if (insertId) history.unsent.insertId = stringifyJson(insertId).replaceAll('"', "");
    }

    if (plan.temporaryTable && !wasSent) (history.unsent.temporaryTables ??= []).push(plan.temporaryTable);

    // A dry run takes no locks, but what follows a SELECT … FOR UPDATE depends on its rows.
    const unlocked = only && reply === format.empty && { ...only, sql: withoutRowLocks(sql) };
    const hasRows = unlocked && unlocked.sql !== sql && dialect.mayBeRead(unlocked);
    return (hasRows && (await tryRead(unlocked))) || reply;
  }

  async #open(key: string, connect: () => Promise<SqlSession>): Promise<SqlSession> {
    const open = this.#sessions.get(key);
    // A session that broke during a transaction is not replaced, or the second half could commit without the first.
    // Nor is one that had settings, or a statement would run without the settings that it was approved with.
    const hasSettings = this.#histories.get(key)!.settings.content.length > 0;
    if (open && (!open.isClosed || open.isInTransaction || hasSettings)) return open;
    if (!open && this.#sessions.size >= MAX_SESSIONS)
      throw new CallError(
        "too_large",
        msg(
          "sql_too_many_sessions",
          "A run can have at most {max} database connections open at once. Close one first.",
          { max: MAX_SESSIONS },
        ),
      );
    const session = await connect();
    this.#sessions.set(key, session);
    return session;
  }
}
