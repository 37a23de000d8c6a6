import type { Finding } from "./finding";
import { findMatches, quotedCode, type TextFile } from "./text-file";

/** A line that opens a socket for something other than HTTP, and what to write in its place. */
const CLIENTS: [kind: TextFile["kind"], line: RegExp, replacement: string][] = [
  [
    "python",
    /\b(?:psycopg2?|pg8000(?:\.\w+)?|asyncpg|MySQLdb|aiomysql|asyncmy|mariadb)\.(?:connect|create_pool)\(.{0,200}/g,
    'skillyard.db.connect("NAME"), after import skillyard',
  ],
  ["python", /\bMySQLConnectionPool\(.{0,200}/g, "mysql.connector.connect()"],
  [
    "python",
    /\bpyodbc\.connect\(.{0,200}/g,
    'skillyard.db.connect("NAME") on Postgres, MySQL or MariaDB, the only databases that a skill can reach',
  ],
  ["python", /\bcreate_engine\((?!\s*f?["']sqlite).{0,200}/g, 'skillyard.db.connect("NAME"), with plain SQL'],
  [
    "javascript",
    /\b(?:new (?:pg\.)?(?:Pool|Client)\((?=[^)]{0,200}(?:connectionString|host|database)|\))|(?:mysql2?|mariadb)\.create(?:Connection|Pool)\().{0,200}/g,
    'db.query("NAME", sql, params), from the function\'s second argument',
  ],
  [
    "javascript",
    /\bcreateTransport\(.{0,200}/g,
    "mail.send(to, subject, text), from the function's second argument",
  ],
];

export function checkSockets(code: TextFile[]): Finding[] {
  return CLIENTS.flatMap(([kind, line, replacement]) =>
    code
      .filter((file) => file.kind === kind)
      .flatMap((file) =>
        findMatches(file, line, ([found]) => [
          "needs-socket",
          `In place of ${quotedCode(found)}, use ${replacement}.`,
        ]),
      ),
  );
}
