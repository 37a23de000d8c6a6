// The statements for which MySQL can't keep the promises of a preview or an outcome, and what to do instead.

import { CallError } from "@/lib/engine/sandbox/channel";

const MESSAGES = {
  unreadable:
    "This statement can't be checked. Look for an unclosed quote or bracket, and remove any /*! comment, nested comment or SET_VAR hint.",
  several: "This is more than one statement. Send each one by itself.",
  unsupported:
    "A skill can't send this kind of statement to MySQL. It can send queries, INSERT, REPLACE, UPDATE, DELETE, CALL, schema changes, SET, USE and plain transaction control.",
  files:
    "A skill can't have MySQL read or write a file. Fetch the rows and write the file in the skill, or read the file in the skill and INSERT its rows.",
  lockTables:
    "LOCK TABLES commits by itself. Lock rows with SELECT … FOR UPDATE inside a transaction instead.",
  diagnostics:
    "ROW_COUNT() and SHOW WARNINGS would describe Skillyard's own checks. Use the cursor's rowcount, or the answer's affectedRows.",
  account:
    "A skill can't look at its account, since the answer can hold the hash of the connection's password.",
  userVariable:
    "A write can't use a @variable, because the approver would not see its value. Pass the value as a parameter.",
  schemaChange:
    "MySQL can't roll this statement back, and would commit the open transaction with it. Commit or roll back first.",
  call: "A procedure can commit by itself, so CALL can't run inside a transaction. Use db.query outside a transaction, or connect with autocommit=True.",
  begin: "In MySQL, starting a transaction commits the open one. Commit or roll back first.",
  savepoint: "A savepoint's name may have only ASCII letters, digits and _, and can't be skillyard.",
  charset:
    "A skill's connection always uses UTF-8. Remove this SET: the server converts from each table's character set.",
  autocommit: "A skill can't SET autocommit. Pass autocommit to connect, or send BEGIN and COMMIT.",
  setting:
    "A skill can't change this setting. It can set its own @variables, and session settings such as time_zone, sql_mode and foreign_key_checks.",
  computedSetting:
    "SET takes only a constant or a parameter, so that the approver sees the value. Fetch the value first, and pass it as a parameter.",
  sqlMode:
    "This sql_mode could change how a statement is read. List the modes by name, and leave out ANSI, ANSI_QUOTES, NO_BACKSLASH_ESCAPES and ORACLE.",
};

const FEATURE_NOT_SUPPORTED = "0A000";

export function refuse(reason: keyof typeof MESSAGES): CallError {
  return new CallError("permission_denied", MESSAGES[reason], FEATURE_NOT_SUPPORTED);
}

export function refuseLostTable(table: string): CallError {
  return new CallError(
    "failed",
    `The temporary table ${table} didn't survive the run's pause, so this statement would reach the real table of that name. Give the temporary table another name.`,
    FEATURE_NOT_SUPPORTED,
  );
}

export function refuseTable(table: string, engine: string): CallError {
  return new CallError(
    "failed",
    `The table ${table} uses ${engine}, which can't roll a change back. Write to it outside a transaction, with db.query or autocommit=True, or convert it to InnoDB.`,
    FEATURE_NOT_SUPPORTED,
  );
}
