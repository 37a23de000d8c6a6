import { z } from "zod";

import { CallError } from "@/lib/engine/sandbox/channel";
import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json/json";

import type { UndoneStatement } from "../approval/journal-entry";
import type { Connection } from "../connection";
import type { Receipt } from "../receipt";
import { type CallContext, resolveAllowedAddresses, parseCallArgs } from "../request";
import { NotReadOnlyError, PostgresSession, type Rows } from "./postgres-session";
import { withEarlierIds } from "./repeat-insert";
import { CURSOR_ROWS, OBJECT_ROWS, type RowsFormat } from "./sql-answers";
import {
  changesSession,
  controlsSession,
  mayBeRead,
  type Statement,
  withoutRowLocks,
} from "./sql-statements";
import { SessionSettings, statementContent } from "./statement-content";

const MAX_SESSIONS = 8;

const values = {
  params: z.array(z.custom<Json>()).default([]),
  types: z
    .array(
      z
        .int()
        .min(0)
        .max(2 ** 31),
    )
    .default([]),
};
const connection = z.string().max(100);
const sql = z
  .string()
  .trim()
  .min(1)
  .max(100_000)
  .refine((text) => !text.includes("\0"), "has a NUL");
const query = z.object({ connection, sql, ...values });
const executeRequest = z.object({
  connection,
  session: z.int(),
  autocommit: z.boolean(),
  sql,
  runs: z.array(z.object(values)).min(1),
});
const endRequest = z.object({ connection, session: z.int(), how: z.enum(["commit", "rollback", "close"]) });

/** An attempt's open database sessions. `db.query` shares one per connection, and each `db.connect` has its own. */
export class Databases {
  readonly #sessions = new Map<string, PostgresSession>();
  readonly #settings = new Map<string, SessionSettings>();

  async query(args: unknown, context: CallContext): Promise<Json> {
    const { connection, sql, ...run } = parseCallArgs(query, args);
    return this.#run({ connection, session: 0, autocommit: true, sql, runs: [run] }, context, OBJECT_ROWS);
  }

  async execute(args: unknown, context: CallContext): Promise<Json> {
    return this.#run(parseCallArgs(executeRequest, args), context, CURSOR_ROWS);
  }

  /** Needs no permission check: a transaction holds only statements that were already allowed. */
  async end(args: unknown): Promise<Json> {
    const { connection, session: number, how } = parseCallArgs(endRequest, args);
    const key = `${number} ${connection}`;
    const session = this.#sessions.get(key);
    if (how === "close") {
      session?.close();
      this.#sessions.delete(key);
      this.#settings.delete(key);
    } else if (session?.isInTransaction) {
      const hadWrites = session.hasUncommittedWrites;
      const { command } = await session.command(how);
      if (hadWrites && command.toLowerCase() !== how)
        throw new CallError(
          "failed",
          "Nothing was committed, since a statement in the transaction had failed.",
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
    this.#settings.clear();
    return uncommitted;
  }

  /** Tries a query as a read first, and lets Postgres decide. Every other statement is checked as a write. */
  async #run(
    { connection: name, session: number, autocommit, sql, runs }: z.output<typeof executeRequest>,
    { manifest, stopped, submit }: CallContext,
    format: RowsFormat,
  ): Promise<Json> {
    const key = `${number} ${name}`;
    const settings = this.#settings.get(key) ?? new SessionSettings();
    this.#settings.set(key, settings);
    const attempt = (
      capability: string,
      work: (session: PostgresSession, receipt: Receipt, undone?: UndoneStatement) => Promise<Rows>,
      action = sql,
    ) =>
      submit({
        capability,
        targets: [name],
        action,
        detail: runs.flatMap(({ params }) => (params.length > 0 ? [stringifyJson(params)] : [])).join("\n"),
        times: runs.length,
        through: { kind: "postgres", name },
        content: () => [
          ...statementContent(
            sql,
            runs.map(({ params }) => params),
          ),
          ...settings.content,
        ],
        answers: format,
        dryRunReply: format.empty,
        changesSession: changesSession(sql),
        prepare: async (connection) => {
          await resolveAllowedAddresses(connection);
          return async (receipt, undone) => {
            const session = await this.#open(key, connection, stopped);
            if (!autocommit && !session.isInTransaction) await session.command("BEGIN");
            return format.fromRows(await work(session, receipt, undone));
          };
        },
      });

    const isGranted = (capability: string) => manifest.grants.capabilities.includes(capability);
    const statements = runs.map((run) => ({ sql, ...run }));
    const only = statements.length === 1 ? statements[0] : undefined;
    if (changesSession(sql)) for (const statement of statements) settings.note(statement);
    // Counts as a read, so that a dry run has the same settings and transactions as the real run.
    if (only && controlsSession(sql) && isGranted("database.read"))
      return attempt("database.read", (session) => session.execute(only));
    /** Undefined if Postgres finds that the statement would write. */
    const tryRead = (statement: Statement) =>
      attempt(
        "database.read",
        // A skill that can't write can't lose an update, so it keeps its reads over a pause.
        (session, receipt) =>
          session.read(
            statement,
            manifest.executor!.timeoutSeconds,
            isGranted("database.write") ? receipt : undefined,
          ),
        statement.sql,
      ).catch((error: unknown) => {
        if (!(error instanceof NotReadOnlyError)) throw error;
      });
    const read = only && mayBeRead(only) ? await tryRead(only) : undefined;
    if (read !== undefined) return read;
    const reply = await attempt("database.write", async (session, receipt, undone) => {
      const [row] = undone?.keepsIds ? (format.read(undone.reply ?? format.empty) as JsonObject[]) : [];
      return writeAll(session, row ? [await withEarlierIds(only!, row, session)] : statements, receipt);
    });

    // A dry run takes no locks, but what follows a SELECT … FOR UPDATE depends on its rows.
    const unlocked = only && reply === format.empty && { ...only, sql: withoutRowLocks(sql) };
    return (unlocked && unlocked.sql !== sql && mayBeRead(unlocked) && (await tryRead(unlocked))) || reply;
  }

  async #open(key: string, connection: Connection, stopped: AbortSignal): Promise<PostgresSession> {
    const open = this.#sessions.get(key);
    // A session that broke during a transaction is not replaced, or the second half could commit without the first.
    if (open && (!open.isClosed || open.isInTransaction)) return open;
    if (!open && this.#sessions.size >= MAX_SESSIONS)
      throw new CallError(
        "too_large",
        `A run may have ${MAX_SESSIONS} database connections open at once. Close one.`,
      );
    const session = await PostgresSession.open(connection, stopped);
    this.#sessions.set(key, session);
    return session;
  }
}

async function writeAll(session: PostgresSession, statements: Statement[], receipt: Receipt): Promise<Rows> {
  const commitsEach = !session.isInTransaction;
  let [last, rowCount] = [undefined as Rows | undefined, 0];
  for (const [done, statement] of statements.entries()) {
    last = await session.execute(statement, receipt).catch((error: unknown) => {
      if (commitsEach && done > 0)
        receipt.settle(
          "partial",
          `The first ${done} of ${statements.length} were committed. ${receipt.error}`,
        );
      throw error;
    });
    rowCount += last.rowCount ?? 0;
  }
  return { ...last!, rowCount };
}
