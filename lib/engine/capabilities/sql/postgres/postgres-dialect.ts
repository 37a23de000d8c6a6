import type { SqlDialect } from "../sql-dialect";
import { connectToPostgres } from "./postgres-connect";
import { PostgresSession } from "./postgres-session";
import { changesSession, controlsSession, mayBeRead, settingOf } from "./postgres-statements";

export const postgresDialect: SqlDialect = {
  fieldName: "",
  plan(statements) {
    const { sql } = statements[0]!;
    return {
      sql,
      controlsSession: controlsSession(sql),
      changesSession: changesSession(sql),
      setting: changesSession(sql) ? settingOf(sql) : undefined,
      needsTransaction: true,
    };
  },
  mayBeRead,
  open: async (connection, options) =>
    new PostgresSession(await connectToPostgres(connection), connection, options).start(connection.host),
};
