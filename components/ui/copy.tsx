"use client";

import { Check, Copy as CopyIcon } from "lucide-react";
import { useRef, useState } from "react";

import { useT } from "#use-t";

import { Button } from "./button";

function useCopy(text: string) {
  const shown = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState(false);
  async function copy() {
    // Browsers offer the clipboard only over HTTPS or on localhost. Elsewhere the text is selected, ready to copy.
    if (!navigator.clipboard) return getSelection()?.selectAllChildren(shown.current!);
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return { shown, copied, copy };
}

/** An id that copies on click. `children` may shorten how it is shown. */
export function CopyId({ id, children = id }: { id: string; children?: string }) {
  const t = useT();
  const { shown, copied, copy } = useCopy(id);
  const Icon = copied ? Check : CopyIcon;
  return (
    <button
      type="button"
      title={t("Copy {id}", { id })}
      onClick={copy}
      className="group inline-flex items-center gap-1 text-left hover:text-ink"
    >
      <span ref={shown} className="font-mono text-xs wrap-anywhere">
        {children}
      </span>
      <Icon className="size-3 shrink-0 text-muted" />
      <output className="sr-only">{copied && t("Copied")}</output>
    </button>
  );
}

export function CopyBlock({ text }: { text: string }) {
  const t = useT();
  const { shown, copied, copy } = useCopy(text);
  return (
    <div className="flex items-start gap-2 rounded-lg border bg-panel p-3">
      <code
        ref={shown}
        className="min-w-0 flex-1 self-center font-mono text-xs wrap-anywhere whitespace-pre-wrap"
      >
        {text}
      </code>
      <Button small onClick={copy}>
        {copied ? t("Copied") : t("Copy")}
      </Button>
    </div>
  );
}
