"use client";

import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";

interface Props {
  summary: ReactNode;
  startsOpen?: boolean;
  /** Rendered only while the row is open. */
  children: ReactNode;
}

/** A row of a `List` that opens to show its details. */
export function FoldedRow({ summary, startsOpen = false, children }: Props) {
  const [isOpen, setOpen] = useState(startsOpen);
  const details = useRef<HTMLDetailsElement>(null);
  // It may have been opened before the scripts loaded.
  useEffect(() => setOpen(details.current!.open), []);
  return (
    <li>
      <details
        ref={details}
        className="group"
        open={startsOpen}
        onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
      >
        <summary className="row-summary">
          <ChevronRight className="mt-0.5 size-4 shrink-0 text-muted group-open:rotate-90" />
          {summary}
        </summary>
        {isOpen && children}
      </details>
    </li>
  );
}
