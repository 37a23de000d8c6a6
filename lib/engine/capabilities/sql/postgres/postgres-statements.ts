// Classifies SQL by its text. This is only a first guess: Postgres decides whether a query really only reads.

import type { Json } from "@/lib/platform/json/json";

export interface Statement {
  sql: string;
  params: Json[];
  /** The ids of the parameters' types, where the skill knows them. */
  types: number[];
}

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

export function withoutRowLocks(sql: string): string {
  return sql.replace(
    /\bfor\s+(?:(?:no\s+key\s+)?update|(?:key\s+)?share)(?:\s+of\s[\w\s,"]+?)?(?:\s+nowait|\s+skip\s+locked)?(?=\s*;?$|\s+limit\s)/i,
    "",
  );
}

/** Splits a transaction-control statement into words, in lower case unless they are quoted. */
export function wordsOf(sql: string): string[] {
  const tokens = sql.matchAll(/--.*|\/\*[^]*?(?:\*\/|$)|"([^"]*)"|([\p{L}\w$]+)/gu);
  return [...tokens].flatMap(([, quoted, bare]) => quoted ?? bare?.toLowerCase() ?? []);
}
