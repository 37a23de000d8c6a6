import { CallError } from "@/lib/engine/sandbox/channel";

import type { SqlDialect, StatementPlan, TransactionState } from "../sql-dialect";
import { MysqlClient } from "./mysql-client";
import { fillPlaceholders, numberPlaceholders } from "./mysql-placeholders";
import { MysqlSession } from "./mysql-session";
import { readSettingNames } from "./mysql-settings";
import {
  assignsVariable,
  createdTemporaryTable,
  mayBeRead,
  type MysqlStatement,
  readMysqlStatement,
  returnsRows,
  takesNamedLock,
  transactionObstacle,
  usesUserVariable,
} from "./mysql-statements";
import { refuse } from "./refusals";

const CONTROLS_SESSION = ["set", "use", "begin", "commit", "rollback", "savepoint", "release"];
/** A schema change would commit the transaction at once, and SET TRANSACTION must come before it. */
const NEEDS_TRANSACTION = ["query", "change", "call", "savepoint"];

const isRefusal = (error: unknown): error is CallError =>
  error instanceof CallError && error.code === "permission_denied";

export const mysqlDialect: SqlDialect = {
  fieldName: "mysql",
  plan(statements, session) {
    try {
      return planStatement(statements, session);
    } catch (refusal) {
      if (!isRefusal(refusal)) throw refusal;
      const { sql } = statements[0]!;
      return { sql, controlsSession: false, changesSession: false, needsTransaction: false, refusal };
    }
  },
  mayBeRead({ sql }) {
    try {
      return mayBeRead(readMysqlStatement(sql));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return false;
    }
  },
  async open(connection, options) {
    // Python's drivers count the rows that an UPDATE changed, and mysql2 those that it matched.
    const client = await MysqlClient.connect(connection, { countsMatchedRows: !options.hasCursors });
    return new MysqlSession(client, connection, options).start(connection.host);
  },
};

const planStatement: SqlDialect["plan"] = (statements, { autocommit, transaction }): StatementPlan => {
  const sql = numberPlaceholders(statements, readMysqlStatement(statements[0]!.sql).placeholders);
  const statement = readMysqlStatement(sql);
  const { kind, tokens, placeholders } = statement;
  // A value that MySQL can't take fails here, so that a preview shows it too.
  for (const each of statements) fillPlaceholders({ ...each, sql }, placeholders);

  const needsTransaction = NEEDS_TRANSACTION.includes(kind);
  const state = transaction === "none" && !autocommit && needsTransaction ? "open" : transaction;
  const obstacle = transactionObstacle(statement, state, autocommit);
  if (obstacle) throw obstacle;

  const controlsSession = CONTROLS_SESSION.includes(kind);
  const names =
    kind === "set" ? statements.map(({ params }) => readSettingNames(tokens.slice(1), params)) : [];
  const setting = names[0] ?? (kind === "use" ? "use" : assignsVariable(statement) ? sql : undefined);
  return {
    sql,
    controlsSession,
    changesSession: controlsSession || setting !== undefined || takesNamedLock(statement),
    setting,
    needsTransaction,
    answersWithId: !returnsRows(statement),
    temporaryTable: createdTemporaryTable(statement),
    transactionAfter: stateAfter(statement, state),
    refusal: !controlsSession && usesUserVariable(statement) ? refuse("userVariable") : undefined,
  };
};

function stateAfter(statement: MysqlStatement, state: TransactionState): TransactionState {
  const { kind, savepoint } = statement;
  if (kind === "begin") return "open";
  if (kind === "commit" || kind === "schema" || (kind === "rollback" && !savepoint)) return "none";
  const writes = kind === "change" || (kind === "query" && !mayBeRead(statement));
  return writes && state === "open" ? "written" : state;
}
