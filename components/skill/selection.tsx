"use client";

import { createContext, type ReactNode, use, useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";

import { OrganizeDialog } from "./organize-dialog";

const Selected = createContext<[string[], (ids: string[]) => void]>([[], () => {}]);

interface Props {
  /** The skills on this page that can be selected. */
  shown: string[];
  children: ReactNode;
}

/** Keeps the catalog's selected skills across searches and pages, and shows the bulk actions. */
export function Selection({ shown, children }: Props) {
  const t = useT();
  const state = useState<string[]>([]);
  const [selected, setSelected] = state;
  return (
    <Selected value={state}>
      {children}
      {selected.length > 0 && (
        <div className="sticky bottom-0 flex flex-wrap items-center gap-2 rounded-lg border border-edge bg-page p-2 pl-3 shadow-lg">
          <p className="flex-1 font-medium whitespace-nowrap">
            {t("{count, plural, one {# skill} other {# skills}} selected", { count: selected.length })}
          </p>
          <Button variant="quiet" onClick={() => setSelected([...new Set([...selected, ...shown])])}>
            {t("Select all on page")}
          </Button>
          <Button variant="quiet" onClick={() => setSelected([])}>
            {t("Clear selection")}
          </Button>
          <OrganizeDialog skills={selected} />
        </div>
      )}
    </Selected>
  );
}

export function SelectBox({ id }: { id: string }) {
  const t = useT();
  const [selected, setSelected] = use(Selected);
  return (
    // Padded, so that a near miss ticks the box and doesn't open the row.
    <label className="-m-3 block p-3">
      <input
        type="checkbox"
        aria-label={t("Select {id}", { id })}
        className="block size-4 accent-accent"
        checked={selected.includes(id)}
        onChange={({ target }) =>
          setSelected(target.checked ? [...selected, id] : selected.filter((other) => other !== id))
        }
      />
    </label>
  );
}
