import { pino } from "pino";

// Standard output is kept for what commands print.
export const log = pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);

/** Logs the cause alone: stacks, and the query that a database error quotes above its last line, can hold secrets. */
export function logFault(error: unknown, context: Record<string, string> = {}): void {
  const cause =
    error instanceof Error ? `${error.name}: ${error.message.trim().split("\n").at(-1)}` : "Unknown error";
  log.error(context, cause);
}
