"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useCallback, useEffect, useTransition } from "react";

import type { PageReads } from "@/lib/surfaces/web/page-reads";

import { longPoll } from "./long-poll";

/** `refresh` redraws the page if its tab is visible. Typed values are kept. */
export function useRefresh() {
  const router = useRouter();
  const [isRefreshing, startRefresh] = useTransition();
  const refresh = useCallback(async () => {
    // Check the server first: Next.js reloads after a failed refresh, which would lose the page during a restart.
    const isUp =
      !document.hidden &&
      !document.querySelector("[data-no-refresh]") &&
      (await fetch("/api/health").then(
        (response) => response.ok,
        () => false,
      ));
    if (isUp) startRefresh(() => router.refresh());
  }, [router]);
  return { refresh, isRefreshing };
}

/** Refreshes the page at an interval. */
export function PeriodicRefresh({ seconds }: { seconds: number }) {
  const { refresh, isRefreshing } = useRefresh();
  useEffect(() => {
    if (isRefreshing) return undefined;
    const timer = setInterval(() => void refresh(), seconds * 1000);
    return () => clearInterval(timer);
  }, [refresh, seconds, isRefreshing]);
  return null;
}

/** The browser's half of `LiveRefresh`. */
export function RefreshOnChange({ reads, digest, seconds }: PageReads) {
  const { refresh, isRefreshing } = useRefresh();
  useEffect(() => {
    if (isRefreshing) return undefined;
    const stop = new AbortController();
    void (async () => {
      for (;;) {
        await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
        if (stop.signal.aborted) return;
        const hasChanged = await longPoll(stop.signal, async (waitSeconds, signal) => {
          const body = JSON.stringify({ reads, digest, seconds, waitSeconds });
          const response = await fetch("/api/console/changes", { method: "POST", body, signal });
          // A page that can't be told is redrawn anyway.
          return !response.ok || ((await response.json()) as { hasChanged: boolean }).hasChanged;
        });
        if (hasChanged && !stop.signal.aborted) await refresh();
      }
    })();
    return () => stop.abort();
  }, [reads, digest, seconds, refresh, isRefreshing]);
  return null;
}

/** Stops refreshes of a refusal page, since each would appear in the audit log as another attempt by the user. */
export function NoRefresh({ children }: { children: ReactNode }) {
  return <div data-no-refresh>{children}</div>;
}
