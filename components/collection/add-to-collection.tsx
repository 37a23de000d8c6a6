"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import { ButtonLink } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import type { CollectionDetail } from "@/lib/features/registry/collections/get-collection";
import { allOf } from "@/lib/platform/messages/message";
import { setCollectionAction } from "@/lib/surfaces/web/actions";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { SearchBox } from "./search-box";

const TYPING_PAUSE_MS = 150;

const search = (q: string) =>
  callApi<{ items: Pick<CollectionDetail, "id" | "title" | "plugin" | "requiredFor">[]; total: number }>(
    withQuery("/collections", { q, editable: "true", limit: "8" }),
  );

/** `ifRevision` keeps this from undoing a change that is made between the two calls. */
async function addSkill({ id, skill }: { id: string; skill: string }) {
  const found = await callApi<CollectionDetail>(`/collections/${id}`);
  if (!found.ok) return found;
  const { namespace, name, skills, revision } = found.value;
  const isListed = skills.some((reference) => reference.split("@")[0] === skill);
  return setCollectionAction({
    namespace,
    name,
    skills: isListed ? skills : [...skills, skill],
    ifRevision: revision,
  });
}

export function AddToCollection({ skill }: { skill: string }) {
  const t = useT();
  return (
    <Dialog small trigger={t("Add to collection")} title={t("Add to collection")}>
      {(close) => <CollectionChooser skill={skill} onDone={close} />}
    </Dialog>
  );
}

function CollectionChooser({ skill, onDone }: { skill: string; onDone: () => void }) {
  const t = useT();
  const [q, setQ] = useState("");
  const { outcome } = useDebouncedQuery(search, q, TYPING_PAUSE_MS);
  const { items, total } = outcome?.ok ? outcome.value : { items: [], total: 0 };
  // Adding to a required or imported collection does more than a hasty click should.
  const suggested = items.find(({ plugin, requiredFor }) => !plugin && requiredFor.length === 0) ?? items[0];
  return (
    <div className="space-y-4">
      <div className="flex items-center gap-2">
        <SearchBox label={t("Search collections")} onSearch={setQ} />
        <ButtonLink href={withQuery("/collections/new", { skill })}>{t("Create collection")}</ButtonLink>
      </div>
      {outcome?.ok === false && <Notice tone="bad" title={outcome.problem.detail} />}
      {outcome?.ok && items.length === 0 && (
        <p className="text-muted">{t("No collection that you can edit was found.")}</p>
      )}
      {items.length > 0 && (
        <ActionForm
          action={addSkill}
          toInput={({ text }) => ({ id: text("id"), skill })}
          submit={t("Add skill")}
          onDone={onDone}
        >
          <fieldset key={items.map(({ id }) => id).join()} className="space-y-2 wrap-anywhere">
            <legend className="sr-only">{t("Collections")}</legend>
            {items.map(({ id, title, plugin, requiredFor }) => (
              <Checkbox
                key={id}
                type="radio"
                name="id"
                value={id}
                defaultChecked={id === suggested?.id}
                label={title}
                hint={[
                  plugin ? t("{id}. Adding a skill stops its updates from the plugin.", { id }) : id,
                  requiredFor.length > 0 &&
                    t("Members of {groups} get the skill automatically.", { groups: allOf(requiredFor) }),
                ].map(
                  (line) =>
                    line && (
                      <span key={line} className="block">
                        {line}
                      </span>
                    ),
                )}
              />
            ))}
          </fieldset>
          {total > items.length && (
            <p className="text-xs text-muted">
              {t("Search to find the other {count, number}.", { count: total - items.length })}
            </p>
          )}
        </ActionForm>
      )}
    </div>
  );
}
