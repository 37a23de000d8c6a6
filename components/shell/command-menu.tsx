"use client";

import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";

import { useT } from "#use-t";
import { isComposing } from "@/components/ui/is-composing";
import { useOnDemand } from "@/components/ui/use-on-demand";

import type { NavItem } from "./destinations";
import type { InnerPage } from "./inner-pages";

/** Ctrl-K jumps to a skill or a page. `/` goes to the page's own search where it has one. */
export function CommandMenu(props: { items: NavItem[]; innerPages: InnerPage[] }) {
  const t = useT();
  const [CommandDialog, load] = useOnDemand(async () => (await import("./command-dialog")).CommandDialog);
  const [open, setOpen] = useState(false);
  function toggle() {
    load();
    setOpen(!open);
  }
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (isComposing(event)) return;
    // So that the menu is there by the time K follows.
    if (event.key === "Control" || event.key === "Meta") load();
    const isJump = event.key === "k" && (event.ctrlKey || event.metaKey);
    const isSearch =
      event.key === "/" &&
      !(event.target as Element).closest("input, textarea, select, [contenteditable], [role=dialog]");
    if (!isJump && !isSearch) return;
    event.preventDefault();
    const pageSearch = document.querySelector<HTMLElement>("main input[type=search]");
    if (isSearch && pageSearch) pageSearch.focus();
    else toggle();
  });
  useEffect(() => {
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        aria-expanded={open}
        onPointerEnter={load}
        onClick={toggle}
        className="flex h-10 shrink-0 items-center gap-2.5 rounded-md border bg-page px-2 text-muted hover:border-edge md:h-8"
      >
        <Search className="size-4" />
        <span className="flex-1 text-left">{t("Jump to…")}</span>
        <kbd className="font-sans text-xs max-md:hidden">Ctrl K</kbd>
      </button>
      {CommandDialog && <CommandDialog {...props} open={open} close={() => setOpen(false)} />}
    </>
  );
}
