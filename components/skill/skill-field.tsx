"use client";

import { type ComponentProps, useId, useState } from "react";

import { useT } from "#use-t";
import { callApi } from "@/components/ui/call-api";
import { TextField } from "@/components/ui/field";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import type { SkillView } from "@/lib/features/registry/shared/skill-view";
import { withQuery } from "@/lib/surfaces/web/search-params";

const TYPING_PAUSE_MS = 150;

/** Uses REST, because server actions run one at a time and a search must not delay the form's submission. */
const search = (q: string) => callApi<{ items: SkillView[] }>(withQuery("/skills", { q, limit: "8" }));

/** A field for a skill's id, with suggestions that match the typed text. */
export function SkillField(field: ComponentProps<typeof TextField>) {
  const t = useT();
  const list = useId();
  const [typed, setTyped] = useState("");
  const { outcome } = useDebouncedQuery(search, typed, TYPING_PAUSE_MS);
  return (
    <div>
      <TextField
        {...field}
        list={list}
        placeholder={t("namespace/skill-name")}
        onChange={(event) => setTyped(event.target.value)}
      />
      <datalist id={list}>
        {outcome?.ok &&
          outcome.value.items.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
      </datalist>
    </div>
  );
}
