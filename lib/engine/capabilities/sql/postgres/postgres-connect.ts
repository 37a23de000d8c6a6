// Opens a skill's connection to a team's Postgres, following the options in its URL.

import pg from "pg";

import { connectPostgres } from "@/lib/platform/postgres/postgres-client";

import { type Connection, databaseNameOf } from "../../connection";
import { connectToDatabase } from "../database-socket";

export function connectToPostgres(connection: Connection): Promise<pg.Client> {
  const { host, port, url, user, password } = connection;
  const options = url.searchParams;
  return connectToDatabase(connection, ({ address, sslMode, tls: { ssl, ...binding }, timeoutMs }) => {
    // Every field is set, or pg would fill it from this server's own PG* variables and password file.
    const config = {
      host: address,
      port,
      user,
      password: () => password,
      database: databaseNameOf(connection) || user,
      ssl: ssl && { ...ssl, host, servername: host === address ? undefined : host },
      ...binding,
      options: options.get("options") ?? undefined,
      application_name: options.get("application_name") || "skillyard",
      connectionTimeoutMillis: timeoutMs,
    };
    return connectPostgres(config, sslMode);
  });
}

/** Dates are read as ISO text, whatever the server's own style. */
export function sessionSettingsOf({ url }: Connection): string {
  const schema = url.searchParams.get("schema");
  return `SET DateStyle = 'ISO'; ${schema ? `SET search_path = ${pg.escapeIdentifier(schema)}` : ""}`;
}
