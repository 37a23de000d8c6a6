"use client";

import { type ReactNode, useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";

const MAX_SHOWN_AT_ONCE = 2000;

/** The first items of a long list, and the buttons that show more of them. */
export function useShowMore<Item>(items: Item[], first: number): [Item[], ReactNode] {
  const t = useT();
  const [count, setCount] = useState(first);
  // A button for one or two more items would take their space.
  if (items.length <= count + 2) return [items, null];
  const left = items.length - count;
  const step = left <= 5 * count ? left : Math.min(4 * count, MAX_SHOWN_AT_ONCE);
  return [
    items.slice(0, count),
    <div key="more" className="flex flex-wrap items-center gap-2 py-2">
      <span className="font-medium max-sm:w-full">
        {t("Showing {count, number} of {total, number}", { count, total: items.length })}
      </span>
      {step < left && (
        <Button onClick={() => setCount(count + step)}>
          {t("Show {count, number} more", { count: step })}
        </Button>
      )}
      {(step === left || left <= MAX_SHOWN_AT_ONCE) && (
        <Button onClick={() => setCount(items.length)}>{t("Show all")}</Button>
      )}
    </div>,
  ];
}

/** A closed section, whose content is drawn only once it is opened. */
export function Fold({ title, children }: { title: string; children: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details
      // A click can come before scripts have loaded.
      ref={(element) => {
        if (element?.open) setOpen(true);
      }}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary className="w-fit py-1.5 text-xs text-muted hover:text-ink">{title}</summary>
      {isOpen && <div className="space-y-2 pt-1">{children}</div>}
    </details>
  );
}
