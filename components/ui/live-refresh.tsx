"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useCallback, useEffect, useTransition } from "react";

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
export function LiveRefresh({ seconds }: { seconds: number }) {
  const { refresh, isRefreshing } = useRefresh();
  useEffect(() => {
    if (isRefreshing) return undefined;
    const timer = setInterval(() => void refresh(), seconds * 1000);
    return () => clearInterval(timer);
  }, [refresh, seconds, isRefreshing]);
  return null;
}

/** Stops refreshes of a refusal page, since each would appear in the audit log as another attempt by the user. */
export function NoRefresh({ children }: { children: ReactNode }) {
  return <div data-no-refresh>{children}</div>;
}
