"use client";

import { isComposing } from "@/components/ui/is-composing";

/** Searches as it is typed in. Enter doesn't submit the form around it. */
export function SearchBox({ label, onSearch }: { label: string; onSearch: (text: string) => void }) {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={200}
      className="block w-full control"
      onChange={(event) => onSearch(event.target.value.trim())}
      onKeyDown={(event) => {
        if (event.key === "Enter" && !isComposing(event.nativeEvent)) event.preventDefault();
      }}
    />
  );
}
