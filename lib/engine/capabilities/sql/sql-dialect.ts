// What differs between Postgres and MySQL. `Databases` has all that they share.

import type { CallError } from "@/lib/engine/sandbox/channel";

import type { Connection } from "../connection";
import type { SessionOptions, SqlSession } from "./sql-session";
import type { Statement } from "./statement";

/** What the skill's statements say about its transaction. A dry run sends no writes, so its server doesn't know. */
export type TransactionState = "none" | "open" | "written";

/** How to run a statement, judged by its text alone. */
export interface StatementPlan {
  /** With its placeholders numbered, from `$1`. */
  sql: string;
  /** It only changes a setting or controls the transaction, which either capability allows. */
  controlsSession: boolean;
  /** It leaves something in its session, such as a setting, a savepoint or a lock. */
  changesSession: boolean;
  /** The name of the setting that it changes. */
  setting?: string | undefined;
  /** Without autocommit, a transaction is started for it. */
  needsTransaction: boolean;
  /** It answers with a new row's id and a count, in place of rows. */
  answersWithId?: boolean;
  /** The temporary table that it creates. */
  temporaryTable?: string | undefined;
  transactionAfter?: TransactionState;
  /** Why it can't be run, unless it proves to be a read. */
  refusal?: CallError | undefined;
}

export interface SqlDialect {
  /** The name of an effect's `statement` field, which tells the approver's view how to read the SQL. */
  fieldName: "" | "mysql";
  /** `statements` are one statement with each of its sets of values. */
  plan: (
    statements: Statement[],
    session: { autocommit: boolean; transaction: TransactionState },
  ) => StatementPlan;
  /** Whether to try the statement as a read. The server has the last word. */
  mayBeRead: (statement: Statement) => boolean;
  open: (connection: Connection, options: SessionOptions) => Promise<SqlSession>;
}
