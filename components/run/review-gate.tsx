"use client";

import { createContext, type ReactNode, useEffect, useRef, useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";

/** True while the page shows a request that replaced the one that the user opened, and that they have not reviewed. */
export const NeedsReview = createContext(false);

interface Props {
  digest: string | undefined;
  mayDecide: boolean;
  children: ReactNode;
}

/**
 * A refresh can replace the request, so a tap that was meant for the old one must not approve the new one. This must
 * stay mounted while the run is running, when the page has no approval form.
 */
export function ReviewGate({ digest, mayDecide, children }: Props) {
  const t = useT();
  const [reviewed, setReviewed] = useState(digest);
  // A run that is still making its preview has no request yet, so its first one replaces nothing.
  if (!reviewed && digest) setReviewed(digest);
  const needsReview = mayDecide && digest !== reviewed;
  const prompt = useRef<HTMLDivElement>(null);
  const changes = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!needsReview) return;
    scrollTo({ top: 0 });
    prompt.current?.scrollIntoView({ block: "nearest" });
  }, [needsReview, digest]);

  function review() {
    setReviewed(digest);
    changes.current?.focus({ preventScroll: true });
    // Wait until the prompt is gone, since that moves the request up.
    requestAnimationFrame(() => changes.current?.scrollIntoView({ block: "start" }));
  }
  return (
    <NeedsReview value={needsReview}>
      {needsReview && (
        <div ref={prompt} role="alert">
          <Notice tone="warn" title={t("The request changed while this page was open.")}>
            <Button onClick={review}>{t("Review changes")}</Button>
          </Notice>
        </div>
      )}
      <div ref={changes} tabIndex={-1} className="scroll-mt-16 space-y-6 outline-none">
        {children}
      </div>
    </NeedsReview>
  );
}
