import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { CallError } from "@/lib/engine/sandbox/channel";
import { listOf, msg } from "@/lib/platform/messages/message";

import { type Connection, databaseNameOf } from "../../connection";
import { parseCallArgs } from "../../request";
import { findRequest } from "../database-calls";

/**
 * The name of the connection that a script's own `pymysql.connect(…)` means: the skill's only one to MySQL, or the one
 * that its host or database picks out. Nothing is sent to the host that the script names.
 */
export function findMysqlConnection(
  args: unknown,
  { grants }: Manifest,
  connections: Map<string, Connection>,
): string {
  const { host, database } = parseCallArgs(findRequest, args);
  // A local dry run may lack a connection, whose kind is then unknown.
  const names = grants.connections.filter((name) => (connections.get(name)?.kind ?? "mysql") === "mysql");
  const hasHost = (name: string) => connections.get(name)?.host === host.toLowerCase();
  const hasDatabase = (name: string) =>
    connections.has(name) && databaseNameOf(connections.get(name)!) === database;
  const match = [
    names,
    names.filter((name) => name === host),
    names.filter((name) => hasHost(name) && hasDatabase(name)),
    names.filter(hasDatabase),
    names.filter(hasHost),
  ].find(({ length }) => length === 1);
  if (match) return match[0]!;
  throw new CallError(
    "unavailable",
    names.length === 0
      ? msg("mysql_connection_undeclared", "No MySQL connection is listed under permissions.connections.")
      : msg(
          "mysql_connection_ambiguous",
          "This skill has several MySQL connections: {names}. Pass the name of one as the host.",
          { names: listOf(names) },
        ),
  );
}
