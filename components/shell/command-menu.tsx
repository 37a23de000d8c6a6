"use client";

import { Dialog } from "@base-ui/react/dialog";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";

import { BACKDROP_CLASS, POPUP_CLASS } from "@/components/ui/dialog";
import type { listSkills } from "@/lib/registry/list-skills";
import type { SkillView } from "@/lib/registry/skill-view";
import type { Action } from "@/lib/web/act";

import { DESTINATIONS, type NavItem } from "./destinations";

const ITEM_CLASS =
  "flex cursor-pointer items-center gap-2.5 rounded-md px-2.5 py-2 data-[selected=true]:bg-hover";

interface Props {
  items: NavItem[];
  searchSkills: Action<typeof listSkills>;
}

/** Ctrl-K jumps to a skill or a page. `/` goes to the page's own search where it has one. */
export function CommandMenu(props: Props) {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const isJump = event.key === "k" && (event.ctrlKey || event.metaKey);
      const isSearch =
        event.key === "/" && !(event.target as Element).closest("input, textarea, select, [role=dialog]");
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
        <span className="flex-1 text-left">Jump to…</span>
        <kbd className="font-sans text-xs max-md:hidden">Ctrl K</kbd>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Backdrop className={BACKDROP_CLASS} />
        <Dialog.Popup aria-label="Jump to a skill or a page" className={POPUP_CLASS}>
          <Choices {...props} close={() => setOpen(false)} />
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Choices({ items, searchSkills, close }: Props & { close: () => void }) {
  const router = useRouter();
  const [typed, setTyped] = useState("");
  const [found, setFound] = useState<{ typed: string; skills: SkillView[] }>({ typed: "", skills: [] });
  const [highlighted, setHighlighted] = useState("");
  useEffect(() => {
    let isCurrent = true;
    const search = async () => {
      const outcome = await searchSkills({ q: typed, limit: 8 }).catch(() => null);
      if (isCurrent) setFound({ typed, skills: outcome?.ok ? outcome.value.items : [] });
    };
    const pause = setTimeout(() => void search(), 100);
    return () => {
      isCurrent = false;
      clearTimeout(pause);
    };
  }, [typed, searchSkills]);

  // Until the search catches up, Enter must not open what was found for other words.
  const isSearching = found.typed !== typed;
  const skills = found.skills.filter(
    ({ id, name }) => !isSearching || `${id} ${name}`.toLowerCase().includes(typed.toLowerCase()),
  );
  const pages = items.map(({ href }) => ({ href, ...DESTINATIONS[href] }));
  const choices = [
    ...pages
      .filter(({ label }) => label.toLowerCase().includes(typed.trim().toLowerCase()))
      .map((page) => ({ ...page, note: "" })),
    ...skills.map(({ id, name }) => ({
      href: `/skills/${id}`,
      label: name,
      Icon: DESTINATIONS["/skills"].Icon,
      note: id,
    })),
  ];
  // Skills arrive after the typing, when cmdk has already chosen what Enter opens.
  const value = choices.some(({ href }) => href === highlighted) ? highlighted : (choices[0]?.href ?? "");
  const go = (href: string) => {
    close();
    router.push(href);
  };

  return (
    <Command label="Skill or page" shouldFilter={false} value={value} onValueChange={setHighlighted}>
      <Command.Input
        value={typed}
        onValueChange={setTyped}
        placeholder="Type a skill or a page"
        className="w-full border-b px-4 py-3 text-base outline-none placeholder:text-muted"
      />
      <Command.List className="p-1.5">
        <Command.Empty className="p-4 text-center text-muted">
          {isSearching ? "Searching…" : "Nothing matches."}
        </Command.Empty>
        {choices.map(({ href, label, Icon, note }) => (
          <Command.Item key={href} value={href} onSelect={go} className={ITEM_CLASS}>
            <Icon className="size-4 shrink-0 text-muted" />
            <span className="truncate">{label}</span>
            <span className="ml-auto truncate font-mono text-xs text-muted">{note}</span>
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}
