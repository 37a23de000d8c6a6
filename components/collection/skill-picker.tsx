"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Checkbox } from "@/components/ui/field";
import { revealHidden } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import type { SkillView } from "@/lib/features/registry/shared/skill-view";
import { withQuery } from "@/lib/surfaces/web/search-params";

import type { ChosenSkill } from "./chosen-skills";
import { SearchBox } from "./search-box";

const PAGE_SIZE = 20;
const TYPING_PAUSE_MS = 150;

/** Uses REST, because server actions run one at a time and a search must not delay the form's submission. */
const search = ({ q, offset }: { q: string; offset: number }) =>
  callApi<{ items: SkillView[]; total: number }>(
    withQuery("/skills", { q, limit: String(PAGE_SIZE), cursor: String(offset) }),
  );

/** The catalog, a page at a time, with a checkbox for each skill. */
export function SkillPicker({
  chosen,
  onChange,
}: {
  chosen: ChosenSkill[];
  onChange: (chosen: ChosenSkill[]) => void;
}) {
  const t = useT();
  const [{ q, offset }, setQuery] = useState({ q: "", offset: 0 });
  const { outcome, isStale } = useDebouncedQuery(search, { q, offset }, TYPING_PAUSE_MS);
  const { items, total } = outcome?.ok ? outcome.value : { items: [], total: 0 };
  const ids = new Set(chosen.map(({ skillId }) => skillId));
  const add = (skills: SkillView[]) =>
    onChange([
      ...skills.filter(({ id }) => !ids.has(id)).map(({ id, name }) => ({ skillId: id, name, pin: null })),
      ...chosen,
    ]);

  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="font-medium">{t("Add skills")}</legend>
      <SearchBox
        label={t("Search by name or purpose")}
        onSearch={(text) => setQuery({ q: text, offset: 0 })}
      />
      {outcome?.ok === false && <Notice tone="bad" title={outcome.problem.detail} />}
      {/* The key scrolls each new page to its top. */}
      <ul key={items[0]?.id} aria-busy={isStale} className="h-64 divide-y overflow-y-auto rounded-lg border">
        {items.map((skill) => (
          <li key={skill.id} className="px-3 py-2 wrap-anywhere">
            <Checkbox
              checked={ids.has(skill.id)}
              onChange={({ target }) =>
                target.checked ? add([skill]) : onChange(chosen.filter(({ skillId }) => skillId !== skill.id))
              }
              label={
                <>
                  {revealHidden(skill.name)}{" "}
                  <span className="text-xs font-normal text-muted">{skill.id}</span>
                </>
              }
              hint={<span className="line-clamp-1">{skill.description}</span>}
            />
          </li>
        ))}
        {outcome?.ok && items.length === 0 && (
          <li className="p-6 text-center text-muted">{t("No matching skills")}</li>
        )}
      </ul>
      <div className="flex min-h-7 flex-wrap items-center gap-2">
        <output className="grow text-xs text-muted">
          {items.length > 0 &&
            t("{from, number}–{to, number} of {total, number}", {
              from: offset + 1,
              to: Math.min(offset + PAGE_SIZE, total),
              total,
            })}
        </output>
        {items.length > 1 && (
          <Button small onClick={() => add(items)}>
            {t("Add all on this page")}
          </Button>
        )}
        {offset > 0 && (
          <Button small onClick={() => setQuery({ q, offset: offset - PAGE_SIZE })}>
            {t("Previous page")}
          </Button>
        )}
        {offset + PAGE_SIZE < total && (
          <Button small onClick={() => setQuery({ q, offset: offset + PAGE_SIZE })}>
            {t("Next page")}
          </Button>
        )}
      </div>
    </fieldset>
  );
}
