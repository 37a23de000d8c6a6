import { type Message, msg } from "@/lib/platform/messages/message";

import type { Finding } from "./finding";
import { findMatches, codeExcerpt, type TextFile } from "./text-file";

/** A line that opens a socket for something other than HTTP, and what to write in its place. */
const CLIENTS: [kind: TextFile["kind"], line: RegExp, replacement: Message][] = [
  [
    "python",
    /\b(?:psycopg2?|pg8000(?:\.\w+)?|asyncpg|MySQLdb|aiomysql|asyncmy|mariadb)\.(?:connect|create_pool)\(.{0,200}/g,
    msg("socket_use_db_connect", 'Add import skillyard, and use skillyard.db.connect("NAME") instead.'),
  ],
  [
    "python",
    /\bMySQLConnectionPool\(.{0,200}/g,
    msg("socket_use_mysql_connect", "Use mysql.connector.connect() instead."),
  ],
  [
    "python",
    /\bpyodbc\.connect\(.{0,200}/g,
    msg(
      "socket_use_supported_database",
      'Use skillyard.db.connect("NAME") instead. Skills can connect only to Postgres, MySQL and MariaDB.',
    ),
  ],
  [
    "python",
    /\bcreate_engine\((?!\s*f?["']sqlite).{0,200}/g,
    msg("socket_use_plain_sql", 'Use skillyard.db.connect("NAME") with plain SQL instead.'),
  ],
  [
    "javascript",
    /\b(?:new (?:pg\.)?(?:Pool|Client)\((?=[^)]{0,200}(?:connectionString|host|database)|\))|(?:mysql2?|mariadb)\.create(?:Connection|Pool)\().{0,200}/g,
    msg(
      "socket_use_db_query",
      'Use db.query("NAME", sql, params) from the function\'s second argument instead.',
    ),
  ],
  [
    "javascript",
    /\bcreateTransport\(.{0,200}/g,
    msg(
      "socket_use_mail_send",
      "Use mail.send(to, subject, text) from the function's second argument instead.",
    ),
  ],
];

export function checkSockets(code: TextFile[]): Finding[] {
  return CLIENTS.flatMap(([kind, line, replacement]) =>
    code
      .filter((file) => file.kind === kind)
      .flatMap((file) =>
        findMatches(file, line, ([found]) => [
          "needs-socket",
          msg("finding_needs_socket", '"{code}" won\'t work in the sandbox. {advice}', {
            code: codeExcerpt(found),
            advice: replacement,
          }),
        ]),
      ),
  );
}
