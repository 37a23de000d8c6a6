// The statements for which MySQL can't keep the promises of a preview or an outcome, and what to do instead.

import { CallError } from "@/lib/engine/sandbox/channel";
import { msg } from "@/lib/platform/messages/message";

const MESSAGES = {
  unreadable: msg(
    "mysql_statement_unreadable",
    "This statement can't be checked. Look for an unclosed quote or bracket, and remove any /*! comment, nested comment or SET_VAR hint.",
  ),
  several: msg("mysql_several_statements", "This is more than one statement. Send each one separately."),
  unsupported: msg(
    "mysql_statement_unsupported",
    "A skill can't send this kind of statement to MySQL. Skills can send queries, INSERT, REPLACE, UPDATE, DELETE, CALL, schema changes, SET, USE and basic transaction control.",
  ),
  files: msg(
    "mysql_file_access",
    "A skill can't have MySQL read or write a file. Fetch the rows and write the file in the skill, or read the file in the skill and INSERT its rows.",
  ),
  lockTables: msg(
    "mysql_lock_tables",
    "LOCK TABLES commits implicitly. Lock rows with SELECT … FOR UPDATE inside a transaction instead.",
  ),
  diagnostics: msg(
    "mysql_diagnostics",
    "ROW_COUNT() and SHOW WARNINGS would describe Skillyard's own checks. Use the cursor's rowcount, or the response's affectedRows.",
  ),
  account: msg(
    "mysql_account_query",
    "A skill can't query its database account, because the result can include the hash of the connection's password.",
  ),
  userVariable: msg(
    "mysql_user_variable",
    "A write can't use a @variable, because the approver would not see its value. Pass the value as a parameter.",
  ),
  schemaChange: msg(
    "mysql_schema_change_in_transaction",
    "MySQL can't roll this statement back, and would commit the open transaction with it. Commit or roll back first.",
  ),
  call: msg(
    "mysql_call_in_transaction",
    "A procedure can commit on its own, so CALL can't run inside a transaction. Use db.query outside a transaction, or connect with autocommit=True.",
  ),
  begin: msg(
    "mysql_begin_in_transaction",
    "In MySQL, starting a transaction commits the open one. Commit or roll back first.",
  ),
  savepoint: msg(
    "mysql_savepoint_name",
    "A savepoint's name can contain only ASCII letters, digits and _, and can't be skillyard.",
  ),
  charset: msg(
    "mysql_set_charset",
    "A skill's connection always uses UTF-8. Remove this SET: the server converts from each table's character set.",
  ),
  autocommit: msg(
    "mysql_set_autocommit",
    "A skill can't SET autocommit. Pass autocommit to connect, or send BEGIN and COMMIT.",
  ),
  setting: msg(
    "mysql_setting_not_allowed",
    "A skill can't change this setting. Skills can set their own @variables, and session settings such as time_zone, sql_mode and foreign_key_checks.",
  ),
  computedSetting: msg(
    "mysql_setting_computed",
    "SET takes only a constant or a parameter, so that the approver sees the value. Fetch the value first, and pass it as a parameter.",
  ),
  sqlMode: msg(
    "mysql_sql_mode_unsafe",
    "This sql_mode could change how a statement is parsed. List the modes by name, and leave out ANSI, ANSI_QUOTES, NO_BACKSLASH_ESCAPES and ORACLE.",
  ),
};

const FEATURE_NOT_SUPPORTED = "0A000";

export function refuse(reason: keyof typeof MESSAGES): CallError {
  return new CallError("permission_denied", MESSAGES[reason], FEATURE_NOT_SUPPORTED);
}

export function refuseLostTable(table: string): CallError {
  return new CallError(
    "failed",
    msg(
      "mysql_temporary_table_lost",
      "The temporary table {table} was lost when the run paused, so this statement would use the real table of that name. Rename the temporary table.",
      { table },
    ),
    FEATURE_NOT_SUPPORTED,
  );
}

export function refuseTable(table: string, engine: string): CallError {
  return new CallError(
    "failed",
    msg(
      "mysql_table_not_transactional",
      "The table {table} uses {engine}, which can't roll a change back. Write to it outside a transaction, with db.query or autocommit=True, or convert it to InnoDB.",
      { table, engine },
    ),
    FEATURE_NOT_SUPPORTED,
  );
}
