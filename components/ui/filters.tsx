"use client";

import { clsx } from "clsx";
import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { useEffect, useRef, useTransition } from "react";

import { ProgressBar } from "./progress-bar";

interface SelectFilter {
  choices: [value: string, label: string][];
  /** The label of the empty choice, such as "All statuses".  */
  all: string;
}

/** `clears` names the filters and cursors to reset when this one is set.  */
export type Filter = { name: string; label: string; clears?: string[] } & (
  | SelectFilter
  | { type: "search" | "date" }
);

const isDate = (filter: Filter) => "type" in filter && filter.type === "date";

const TYPING_PAUSE_MS = 180;

/** Filters that live in the URL, and apply as they are typed. */
export function Filters({ filters }: { filters: Filter[] }) {
  const [router, path, query] = [useRouter(), usePathname(), useSearchParams()];
  const [isLoading, startLoading] = useTransition();
  const form = useRef<HTMLFormElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);

  // Sync the fields with the URL after a navigation, except the field that is being typed in.
  useEffect(() => {
    for (const field of form.current?.querySelectorAll<HTMLInputElement | HTMLSelectElement>("[name]") ??
      []) {
      if (field.tagName === "SELECT" || field !== document.activeElement)
        field.value = query.get(field.name) ?? "";
      // Select the default if the URL's value is not one of the choices.
      if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.selectedIndex = 0;
    }
  }, [query]);
  useEffect(() => () => clearTimeout(timer.current), []);

  function apply(delay: number, clears: string[] = []) {
    clearTimeout(timer.current);
    const next = new URLSearchParams(query);
    for (const name of ["cursor", ...clears]) next.delete(name);
    for (const [name, value] of new FormData(form.current!)) {
      if (typeof value === "string" && value && !clears.includes(name)) next.set(name, value);
      else next.delete(name);
    }
    timer.current = setTimeout(
      () => startLoading(() => router.replace(`${path}?${next.toString()}`, { scroll: false })),
      delay,
    );
  }

  function fieldOf(filter: Filter) {
    const { name, label, clears } = filter;
    const shared = { name, defaultValue: query.get(name) ?? "" };
    if ("choices" in filter) {
      return (
        <select
          key={name}
          aria-label={label}
          className="h-9 control py-0 max-sm:min-w-0 max-sm:flex-[1_1_40%] sm:field-sizing-content sm:h-8 sm:max-w-48"
          onChange={() => apply(0, clears)}
          {...shared}
        >
          <option value="">{filter.all}</option>
          {filter.choices.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      );
    }
    const isSearch = filter.type === "search";
    return (
      <label
        key={name}
        className={clsx(
          "flex items-center gap-1.5 whitespace-nowrap text-muted max-sm:basis-full",
          isSearch && "min-w-48 grow",
        )}
      >
        <span className={isSearch ? "sr-only" : "max-sm:w-20 max-sm:shrink-0"}>{label}</span>
        <input
          type={filter.type}
          placeholder={label}
          maxLength={isSearch ? 250 : undefined}
          autoComplete="off"
          className="h-9 w-full control text-ink sm:h-8"
          // An input method's unfinished spelling is not a search term.
          onChange={({ nativeEvent }) =>
            (nativeEvent as InputEvent).isComposing || apply(TYPING_PAUSE_MS, clears)
          }
          onCompositionEnd={() => apply(TYPING_PAUSE_MS, clears)}
          {...shared}
        />
      </label>
    );
  }

  return (
    <search className="print:hidden">
      <form
        ref={form}
        className="flex flex-wrap items-center gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          apply(0);
        }}
      >
        {filters.filter((filter) => !isDate(filter)).map(fieldOf)}
        {/* The two date fields wrap to a new line together. */}
        <div className="flex flex-wrap gap-2 empty:hidden max-sm:basis-full">
          {filters.filter(isDate).map(fieldOf)}
        </div>
        {isLoading && <ProgressBar />}
      </form>
    </search>
  );
}
