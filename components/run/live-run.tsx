"use client";

import { useEffect, useRef, useState } from "react";

import { useT } from "#use-t";
import { callApi } from "@/components/ui/call-api";
import { Section } from "@/components/ui/layout";
import { longPoll } from "@/components/ui/long-poll";
import { useRefresh } from "@/components/ui/refresh";
import { ScrollBox } from "@/components/ui/scroll-box";

const RETRY_SECONDS = 2;

type Changes = { digest: string; log: string };
type Answer = Changes | "refused" | null;

interface Props {
  id: string;
  log: string;
  /** The digest of what the page shows, and the least time between two updates. Null once the run can't change. */
  live: { digest: string; seconds: number } | null;
}

/** Shows a run's log and adds to it. It refreshes the page only when something else about the run has changed. */
export function LiveRun({ id, log, live }: Props) {
  const t = useT();
  const { refresh, isRefreshing } = useRefresh();
  const { digest, seconds } = live ?? {};
  const origin = `${digest} ${log.length}`;
  const [grown, setGrown] = useState({ origin, log });
  const nextAt = useRef(0);

  useEffect(() => {
    if (!digest || !seconds || isRefreshing) return undefined;
    const stop = new AbortController();
    void (async () => {
      for (let text = log; ;) {
        await new Promise((resolve) => setTimeout(resolve, Math.max(0, nextAt.current - Date.now())));
        if (stop.signal.aborted) return;
        const answer = await askForChanges(id, digest, text.length, stop.signal);
        if (stop.signal.aborted) return;
        nextAt.current = Date.now() + 1000 * (answer ? seconds : Math.max(seconds, RETRY_SECONDS));
        if (answer === "refused" || (answer && answer.digest !== digest)) await refresh();
        else if (answer?.log) setGrown({ origin, log: (text += answer.log) });
      }
    })();
    return () => stop.abort();
  }, [id, log, digest, seconds, origin, refresh, isRefreshing]);

  const shown = grown.origin === origin ? grown.log : log;
  if (!shown) return null;
  return (
    <Section title={t("Log")}>
      {/* Reversed, so that the box opens at the newest line and stays there as the log grows. */}
      <ScrollBox className="flex max-h-96 flex-col-reverse wrap-anywhere whitespace-pre-wrap">
        <span>{shown}</span>
      </ScrollBox>
    </Section>
  );
}

/** Null if no answer came. */
async function askForChanges(
  id: string,
  digest: string,
  logFrom: number,
  stop: AbortSignal,
): Promise<Answer> {
  const route = `/runs/${id}/changes?digest=${digest}&logFrom=${logFrom}`;
  const answer = await longPoll(stop, (waitSeconds, signal) =>
    callApi<Changes>(`${route}&waitSeconds=${waitSeconds}`, { signal }),
  );
  if (answer?.ok) return answer.value;
  return answer && ["unauthenticated", "forbidden", "not_found"].includes(answer.problem.code)
    ? "refused"
    : null;
}
