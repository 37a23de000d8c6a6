"use client";

import { use, useSyncExternalStore } from "react";

import { useT } from "#use-t";

import { ServerClock, useTimeZone } from "./clock";
import { formatExact, formatRelative } from "./time-format";

const TICK_MS = 5000;

function subscribe(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}

/** Shows a relative time, and the exact time on hover or with `exact`. */
export function Time({ at, exact }: { at: Date; exact?: boolean }) {
  const t = useT();
  const { now } = use(ServerClock);
  const relative = useSyncExternalStore(
    subscribe,
    () => formatRelative(t, at, Date.now()),
    () => formatRelative(t, at, now),
  );
  const local = formatExact(t, at, useTimeZone());
  return (
    // Node and the browser may punctuate a date differently.
    <time dateTime={at.toISOString()} title={local} className="whitespace-nowrap" suppressHydrationWarning>
      {exact ? local : relative}
    </time>
  );
}
