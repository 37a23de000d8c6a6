"use client";

import { clsx } from "clsx";
import { useState } from "react";

import { useT } from "#use-t";

const MAX_UNFOLDED_LENGTH = 400;

/** Collapses long text to a few lines, with a button that expands it. */
export function LongText({ text }: { text: string }) {
  const t = useT();
  const [isOpen, setOpen] = useState(false);
  if (text.length <= MAX_UNFOLDED_LENGTH) return text;
  return (
    <>
      <p className={clsx(!isOpen && "line-clamp-3")}>{text}</p>
      <button type="button" className="text-xs link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? t("Show less") : t("Show all")}
      </button>
    </>
  );
}
