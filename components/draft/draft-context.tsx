"use client";

import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useState, useSyncExternalStore } from "react";

import { useT } from "#use-t";
import { callApi } from "@/components/ui/call-api";
import { callAction } from "@/components/ui/use-action";
import type { DraftView } from "@/lib/features/authoring/drafts/get-draft";

import { DraftSession, type DraftState } from "./draft-session";

const SessionContext = createContext<DraftSession | null>(null);

export function useDraft(): DraftState & { session: DraftSession } {
  const session = use(SessionContext)!;
  const read = () => session.state;
  return { ...useSyncExternalStore(session.subscribe, read, read), session };
}

/** Holds the session that a draft's header and editor share, and saves it before the user leaves. */
export function DraftProvider({ draft, children }: { draft: DraftView; children: ReactNode }) {
  const t = useT();
  const router = useRouter();
  const [session] = useState(
    () => new DraftSession(draft, (route, request) => callAction(() => callApi(route, request), null, t)),
  );
  useEffect(() => {
    if (draft !== session.state.draft) void session.sync();
  }, [draft, session]);

  const question = t("Leave this page and discard your changes?");
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    let endComposition = () => {};
    function startComposition() {
      endComposition();
      session.composed = new Promise((resolve) => (endComposition = resolve));
    }
    async function saveThenFollow(event: MouseEvent) {
      const link =
        event.target instanceof Element &&
        event.target.closest("a[href]:not([target], [download], [href^='#'])");
      if (session.state.isSaved || !link || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      if ((await session.sync()) || confirm(question)) router.push(link.getAttribute("href")!);
    }
    addEventListener("compositionstart", startComposition, options);
    // After a moment, because the editor reads the composed text only once the event has passed.
    for (const type of ["compositionend", "focusout"])
      addEventListener(type, () => setTimeout(endComposition, 100), options);
    addEventListener("click", (event) => void saveThenFollow(event), options);
    addEventListener("beforeunload", (event) => session.state.isSaved || event.preventDefault(), options);
    return () => {
      listening.abort();
      endComposition();
      if (!session.state.isSaved) void session.sync();
    };
  }, [session, router, question]);
  return <SessionContext value={session}>{children}</SessionContext>;
}
