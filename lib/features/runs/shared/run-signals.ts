import { EventEmitter, once } from "node:events";

import { LRUCache } from "lru-cache";
import type pg from "pg";

import { databaseUrl } from "@/lib/platform/database/database";
import { isDraining } from "@/lib/platform/draining";
import { logLostConnection } from "@/lib/platform/log";
import { readDatabaseAddress } from "@/lib/platform/postgres/database-address";
import { PostgresClient } from "@/lib/platform/postgres/postgres-client";

/** Triggers send the id of each run that ends, needs approval or adds to its log on this channel. */
const CHANNEL = "run_changed";

interface Listener {
  events: EventEmitter;
  client: pg.Client;
  ready: Promise<unknown>;
  /** The runs that were signalled last. It is there once the listener is ready. */
  signalled?: LRUCache<string, true>;
}

const shared = globalThis as { skillyardRunListener?: Listener };

function startListener(): Listener {
  const events = new EventEmitter().setMaxListeners(0);
  const client = new PostgresClient(readDatabaseAddress(databaseUrl()).config);
  const forget = (error: unknown) => {
    logLostConnection(error);
    if (shared.skillyardRunListener?.client === client) shared.skillyardRunListener = undefined;
  };
  client.on("notification", ({ payload = "" }) => {
    listener.signalled?.set(payload, true);
    events.emit(payload);
  });
  client.on("error", forget);
  const ready = client
    .connect()
    .then(() => client.query(`LISTEN ${CHANNEL}`))
    .then(() => (listener.signalled = new LRUCache({ max: 1000 })), forget);
  const listener: Listener = { events, client, ready };
  return listener;
}

export async function stopRunSignals(): Promise<void> {
  const listener = shared.skillyardRunListener;
  shared.skillyardRunListener = undefined;
  await listener?.client.end();
}

/**
 * Calls `isDone` whenever the run changes, and each second in case a signal is lost. Stops when it returns true, the
 * time is up or the server drains. With `wasJustRead`, it is called at once only if the run may have changed since.
 */
export async function watchRun(
  runId: string,
  seconds: number,
  isDone: () => Promise<boolean>,
  { wasJustRead = false } = {},
): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  const { events, ready, signalled } = (shared.skillyardRunListener ??= startListener());
  await ready;
  let isUnchanged = wasJustRead && signalled?.has(runId) === false;
  while (Date.now() < deadline && !isDraining()) {
    // Start listening before checking, so that a change in between isn't missed.
    const signal = AbortSignal.timeout(Math.max(0, Math.ceil(Math.min(1000, deadline - Date.now()))));
    const changed = once(events, runId, { signal }).catch(() => {});
    if (!isUnchanged && (await isDone())) return;
    isUnchanged = false;
    await changed;
  }
}
