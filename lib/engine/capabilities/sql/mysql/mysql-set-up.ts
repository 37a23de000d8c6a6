// Puts a new connection in the state that the checks rely on, whatever the server's defaults are.

import mysql from "mysql2";

import { type Message, msg } from "@/lib/platform/messages/message";

import type { Connection } from "../../connection";
import type { MysqlClient } from "./mysql-client";
import { isSafeMode } from "./mysql-settings";

/** With one of these, a query can read the server's files or reconfigure the server. */
const SERVER_PRIVILEGE = /\b(ALL PRIVILEGES|FILE|SUPER|SYSTEM_VARIABLES_ADMIN|GROUP_REPLICATION_ADMIN)\b/;

export async function setUpConnection(
  client: MysqlClient,
  { url }: Connection,
  timeoutSeconds: number,
): Promise<void> {
  await client.query("SET NAMES utf8mb4, autocommit = 1, completion_type = 0");
  const variables = await client.queryTexts(
    "SHOW SESSION VARIABLES WHERE variable_name IN ('sql_mode', 'max_execution_time', 'max_statement_time')",
  );
  const { sql_mode: modes = "", ...timeLimits } = Object.fromEntries(variables) as Record<string, string>;
  const settings: Record<string, string | number> = {
    sql_mode: modes.split(",").filter(isSafeMode).join(","),
  };
  // MySQL has the first, in milliseconds, and MariaDB the second.
  if (Number(timeLimits.max_execution_time) === 0)
    settings.max_execution_time = Math.ceil(timeoutSeconds * 1000);
  else if (Number(timeLimits.max_statement_time) === 0) settings.max_statement_time = timeoutSeconds;
  // In a URL, the plus sign of +08:00 reads as a space.
  const zone = url.searchParams.get("timezone")?.replace(/^ /, "+");
  if (zone) settings.time_zone = /^(Z|UTC)$/i.test(zone) ? "+00:00" : zone;
  const assignments = Object.entries(settings).map(([name, value]) => `${name} = ${mysql.escape(value)}`);
  await client.query(`SET ${assignments.join(", ")}`);
}

/** Why the account can't be held to reading, or null. SHOW GRANTS includes the active roles. */
export async function accountObstacle(client: MysqlClient): Promise<Message | null> {
  const grants = await client.queryTexts("SHOW GRANTS");
  const onServer = grants.map(([grant]) => /^GRANT ([^`]*?) ON \*\.\* TO /.exec(grant!)?.[1] ?? "");
  const [privilege] = SERVER_PRIVILEGE.exec(onServer.join(",")) ?? [];
  return privilege
    ? msg(
        "mysql_account_too_privileged",
        "This connection's account has {privilege} on the whole server, so it can't be limited to reading. Ask an admin to use an account with privileges on its own databases only.",
        { privilege },
      )
    : null;
}
