// Classifies SQL by its text. This is only a first guess: Postgres decides whether a query really only reads.

import { type Statement, wordsOf } from "../statement";

const BEGINS_LIKE_A_QUERY = /^(?:[\s(]|--.*\n|\/\*(?:(?!\*\/)[^])*\*\/)*(select|with|values|table)\b/i;
/** A leading comment is not accepted: Postgres nests comments, so one could hide the real first keyword. */
const SESSION_CONTROL = /^(set|reset|show|begin|start|savepoint|release|commit|end|rollback|abort)\b/i;
const NEEDS_WRITE_GRANT = /\bprepared\b|\bread\s+write\b|read_only/i;

/** The settings that the read-only checks depend on. */
const GUARD_SETTINGS = /^(trace_notify|client_min_messages|transaction_read_only)$/i;
const SET_CONFIG = /\bset_config\b(?:\s*\(\s*(?:'([\w.]+)'|\$(\d+))(?:::text)?\s*,)?/gi;
/** Built-in ways to run SQL, or to name a function, without it appearing in the statement's text. */
const INDIRECT_SQL = /\b(query_to_xml|ts_stat\b|ts_rewrite\b|u&")/i;

/** Whether to try the statement as a read. False if it could switch off the read-only checks. */
export function mayBeRead({ sql, params }: Statement): boolean {
  const changesOwnSettingsOnly = [...sql.matchAll(SET_CONFIG)].every(([, literal, number]) => {
    const name = literal ?? params[Number(number) - 1];
    return typeof name === "string" && !GUARD_SETTINGS.test(name);
  });
  return BEGINS_LIKE_A_QUERY.test(sql) && changesOwnSettingsOnly && !INDIRECT_SQL.test(sql);
}

/** Whether the statement only changes a setting or controls the transaction. */
export function controlsSession(sql: string): boolean {
  return SESSION_CONTROL.test(sql) && !NEEDS_WRITE_GRANT.test(sql);
}

/** Whether the statement leaves something in its session, such as a setting, a savepoint or a lock. */
export function changesSession(sql: string): boolean {
  return controlsSession(sql) || /\b(set_config|pg_(try_)?advisory_\w+)\b/i.test(sql);
}

/** The name of the setting that the statement changes. For `set_config`, the statement stands for its name. */
export function settingOf(sql: string): string | undefined {
  const [verb, ...words] = wordsOf(sql);
  const name = words.find((word) => word !== "local" && word !== "session");
  if ((verb === "set" || verb === "reset") && name) return /\w+\.\w+/.exec(sql)?.[0] ?? name;
  return /\bset_config\b/i.test(sql) ? sql : undefined;
}
