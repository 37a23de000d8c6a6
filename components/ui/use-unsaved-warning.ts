import { useEffect } from "react";

import { useT } from "#use-t";

const warnOnUnload = (event: BeforeUnloadEvent) => event.preventDefault();

/** Links within the console don't unload the page, so the browser wouldn't ask. */
function warnOnLink(event: MouseEvent, question: string) {
  const link = event.target instanceof Element && event.target.closest("a[href]:not([target], [href^='#'])");
  if (!link || event.ctrlKey || event.metaKey || confirm(question)) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Asks before the user leaves a page that has unsaved changes. */
export function useUnsavedWarning(isUnsaved: boolean): void {
  const t = useT();
  const question = t("Leave this page and discard your changes?");
  useEffect(() => {
    if (!isUnsaved) return undefined;
    const listening = new AbortController();
    addEventListener("beforeunload", warnOnUnload, { signal: listening.signal });
    addEventListener("click", (event) => warnOnLink(event, question), {
      capture: true,
      signal: listening.signal,
    });
    return () => listening.abort();
  }, [isUnsaved, question]);
}
