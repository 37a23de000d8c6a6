"use client";

import { Command } from "cmdk";
import { useRouter } from "next/navigation";
import { useState } from "react";

import { useT } from "#use-t";
import { revealHidden } from "@/components/ui/format";
import { Modal } from "@/components/ui/modal";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import { listSkillsAction } from "@/lib/surfaces/web/actions";

import { DESTINATIONS, type NavItem } from "./destinations";
import type { InnerPage } from "./inner-pages";

const TYPING_PAUSE_MS = 100;

interface ListProps {
  items: NavItem[];
  innerPages: InnerPage[];
  close: () => void;
}

export function CommandDialog({ open, ...list }: ListProps & { open: boolean }) {
  const t = useT();
  return (
    <Modal open={open} close={list.close} aria-label={t("Jump to a skill or page")}>
      <CommandList {...list} />
    </Modal>
  );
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
