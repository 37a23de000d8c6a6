"use client";

import { Dialog } from "@base-ui/react/dialog";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";

import { useT } from "#use-t";
import { BACKDROP_CLASS, POPUP_CLASS } from "@/components/ui/dialog";
import { revealHidden } from "@/components/ui/format";
import { isComposing } from "@/components/ui/is-composing";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import { listSkillsAction } from "@/lib/surfaces/web/actions";

import { DESTINATIONS, type NavItem } from "./destinations";
import type { InnerPage } from "./inner-pages";

/** Ctrl-K jumps to a skill or a page. `/` goes to the page's own search where it has one. */
export function CommandMenu(props: Omit<ListProps, "close">) {
  const t = useT();
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (isComposing(event)) return;
      const isJump = event.key === "k" && (event.ctrlKey || event.metaKey);
      const isSearch =
        event.key === "/" &&
        !(event.target as Element).closest("input, textarea, select, [contenteditable], [role=dialog]");
      if (!isJump && !isSearch) return;
      event.preventDefault();
      const pageSearch = document.querySelector<HTMLElement>("main input[type=search]");
      if (isSearch && pageSearch) pageSearch.focus();
      else setOpen((wasOpen) => !wasOpen);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger className="flex h-10 shrink-0 items-center gap-2.5 rounded-md border bg-page px-2 text-muted hover:border-edge md:h-8">
        <Search className="size-4" />
        <span className="flex-1 text-left">{t("Jump to…")}</span>
        <kbd className="font-sans text-xs max-md:hidden">Ctrl K</kbd>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Backdrop className={BACKDROP_CLASS} />
        <Dialog.Popup aria-label={t("Jump to a skill or page")} className={POPUP_CLASS}>
          <CommandList {...props} close={() => setOpen(false)} />
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

const TYPING_PAUSE_MS = 100;

interface ListProps {
  items: NavItem[];
  innerPages: InnerPage[];
  close: () => void;
}

function CommandList({ items, innerPages, close }: ListProps) {
  const t = useT();
  const router = useRouter();
  const [typed, setTyped] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const { outcome, isStale } = useDebouncedQuery(listSkillsAction, { q: typed, limit: 8 }, TYPING_PAUSE_MS);

  const searchText = typed.trim().toLowerCase();
  const matches = (text: string) => text.toLowerCase().includes(searchText);
  const pages = [
    ...items.map(({ href }) => {
      const { Icon, label } = DESTINATIONS[href];
      return { href, label: t(label), englishLabel: label.english, Icon, note: "" };
    }),
    ...(searchText ? innerPages : []).map(({ under, ...page }) => {
      const { Icon, label } = DESTINATIONS[under];
      return { ...page, Icon, note: t(label) };
    }),
    // English names match in every language, since the manual uses them and they need no input method.
  ].filter(({ label, englishLabel }) => matches(label) || matches(englishLabel));
  const skills = (outcome?.ok ? outcome.value.items : [])
    // While results are stale, hide those that don't match, so that Enter can't open one by mistake.
    .filter(({ id, name }) => !isStale || matches(`${id} ${name}`))
    .map(({ id, name }) => ({
      href: `/skills/${id}`,
      label: revealHidden(name),
      Icon: DESTINATIONS["/skills"].Icon,
      note: id,
    }));
  const choices = [...pages, ...skills].map((choice) => ({ ...choice, value: choice.href + choice.note }));
  // Default to the first item here, because skills arrive after cmdk has chosen the item that Enter opens.
  const chosen = choices.find(({ value }) => value === highlighted) ?? choices[0];

  return (
    <Command
      label={t("Skill or page")}
      loop
      shouldFilter={false}
      value={chosen?.value ?? ""}
      onValueChange={setHighlighted}
    >
      <Command.Input
        value={typed}
        onValueChange={setTyped}
        maxLength={250}
        placeholder={t("Search skills and pages")}
        className="w-full border-b px-4 py-3 text-base outline-none placeholder:text-muted"
      />
      <Command.List className="max-h-[min(24rem,60vh)] scroll-py-1.5 overflow-y-auto p-1.5">
        <Command.Empty className="p-4 text-center text-muted">
          {isStale ? t("Searching…") : outcome?.ok === false ? outcome.problem.detail : t("No results")}
        </Command.Empty>
        {choices.map(({ value, href, label, Icon, note }) => (
          <Command.Item
            key={value}
            value={value}
            onSelect={() => {
              close();
              router.push(href);
            }}
            className="flex cursor-pointer items-center gap-2.5 rounded-md px-2.5 py-2 data-[selected=true]:bg-hover"
          >
            <Icon className="size-4 shrink-0 text-muted" />
            <span className="truncate">{label}</span>
            <span className="ml-auto max-w-1/2 truncate text-xs text-muted">{note}</span>
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}
