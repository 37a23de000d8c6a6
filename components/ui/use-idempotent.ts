import { nanoid } from "nanoid";
import { useRef } from "react";

import type { ActionResult } from "@/lib/platform/errors/problem";

/** After this time, the same request from a reloaded page counts as a new request. */
const KEY_LIFETIME_MS = 15 * 60_000;

const storageName = () => `idempotency-key:${location.pathname}`;

/** The key of this page's last request, if that was recent and is not known to have succeeded. */
function findUnansweredKey(): string | null {
  const [key, sentAt] = sessionStorage.getItem(storageName())?.split(" ") ?? [];
  return Date.now() - Number(sentAt) < KEY_LIFETIME_MS ? key! : null;
}

/** Adds an idempotency key to an action. A retry after a lost response reuses the key, even after a reload. */
export function useIdempotent<Input extends object, Value>(
  action: (input: Input & { idempotencyKey: string }) => Promise<ActionResult<Value>>,
) {
  const lastKey = useRef<string>(null);
  async function send(input: Input, idempotencyKey: string) {
    const name = storageName();
    lastKey.current = idempotencyKey;
    sessionStorage.setItem(name, `${idempotencyKey} ${Date.now()}`);
    const outcome = await action({ ...input, idempotencyKey });
    if (outcome.ok) sessionStorage.removeItem(name);
    return outcome;
  }
  return async (input: Input): Promise<ActionResult<Value>> => {
    const outcome = await send(input, lastKey.current ?? findUnansweredKey() ?? nanoid());
    // The server detects a changed request, because one with files is too large to store in the browser.
    const isDifferent = !outcome.ok && outcome.problem.code === "idempotency_mismatch";
    return isDifferent ? send(input, nanoid()) : outcome;
  };
}
