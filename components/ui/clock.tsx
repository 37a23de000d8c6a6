"use client";

// The time and the time zone that the server rendered with, so that hydration starts from the same text.

import { once } from "es-toolkit";
import { createContext, type ReactNode, use, useEffect, useState, useSyncExternalStore } from "react";

import { TIME_ZONE_COOKIE, writeCookie } from "./cookies";
import { toTimeZone } from "./time-format";

interface Clock {
  now: number;
  timeZone: string;
}

export const ServerClock = createContext<Clock>({ now: 0, timeZone: "UTC" });

const browserZone = once(() => toTimeZone(Intl.DateTimeFormat().resolvedOptions().timeZone));
const neverChanges = () => () => {};

export function ClockProvider({ children, ...given }: Clock & { children: ReactNode }) {
  // Only hydration reads it, so a refresh of the page need not change it.
  const [clock] = useState(given);
  useEffect(() => writeCookie(TIME_ZONE_COOKIE, encodeURIComponent(browserZone())), []);
  return <ServerClock value={clock}>{children}</ServerClock>;
}

/** The reader's time zone. On a browser's very first page it is UTC until scripts load. */
export function useTimeZone(): string {
  const { timeZone } = use(ServerClock);
  return useSyncExternalStore(neverChanges, browserZone, () => timeZone);
}
