import type { Connection } from "../connection";
import { postgresDialect } from "./postgres/postgres-dialect";
import type { SqlDialect } from "./sql-dialect";

/** A local dry run may have no connection. MySQL's driver is loaded only by a run that uses it. */
export async function loadDialect(connection: Connection | undefined): Promise<SqlDialect> {
  return connection?.kind === "mysql"
    ? (await import("./mysql/mysql-dialect")).mysqlDialect
    : postgresDialect;
}
