import { useEffect, useState } from "react";

import { useT } from "#use-t";
import type { ActionResult } from "@/lib/platform/errors/problem";

import { callAction } from "./use-action";

/** Runs a query whenever typing pauses. Until the result arrives, the previous one is kept and marked as stale. */
export function useDebouncedQuery<Input, Value>(
  query: (input: Input) => Promise<ActionResult<Value>>,
  /** Null makes no query. */
  input: NoInfer<Input> | null,
  delayMs: number,
) {
  // Compare the input as JSON, because the object is new on each render.
  const t = useT();
  const inputJson = JSON.stringify(input);
  const [answer, setAnswer] = useState<{ inputJson: string; outcome: ActionResult<Value> } | null>(null);
  useEffect(() => {
    if (inputJson === "null") return undefined;
    let isCurrent = true;
    const ask = async () => {
      const outcome = await callAction(query, JSON.parse(inputJson) as Input, t);
      if (isCurrent) setAnswer({ inputJson, outcome });
    };
    const pause = setTimeout(() => void ask(), delayMs);
    return () => {
      isCurrent = false;
      clearTimeout(pause);
    };
  }, [query, inputJson, delayMs, t]);
  return { outcome: answer?.outcome, isStale: answer?.inputJson !== inputJson };
}
