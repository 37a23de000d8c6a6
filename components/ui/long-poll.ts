/** Shorter than a proxy's timeout. */
const WAIT_SECONDS = 20;

/**
 * Makes a request that the server may hold until it has news. Null if no answer came, or the tab is hidden. A browser
 * opens only six connections to a server, so only the window in use keeps one waiting.
 */
export async function longPoll<Answer>(
  stop: AbortSignal,
  ask: (waitSeconds: number, signal: AbortSignal) => Promise<Answer>,
): Promise<Answer | null> {
  if (document.hidden) return null;
  const request = new AbortController();
  const { signal } = request;
  const abort = () => request.abort();
  stop.addEventListener("abort", abort, { signal });
  window.addEventListener("blur", abort, { signal });
  document.addEventListener("visibilitychange", abort, { signal });
  return ask(document.hasFocus() ? WAIT_SECONDS : 0, signal)
    .catch(() => null)
    .finally(abort);
}
