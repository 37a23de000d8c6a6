import { useCallback, useState } from "react";

import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { Field, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { parentFolder } from "@/lib/engine/bundle/upload/paths";
import type { ActionResult } from "@/lib/platform/errors/problem";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { useDraft } from "../draft-context";
import { FORM_HASH, hashOfPlace } from "./place";

const LINK_CLASS =
  "flex items-center justify-between gap-2 rounded-md px-2 py-1.5 wrap-anywhere -outline-offset-2 hover:bg-hover aria-[current]:bg-hover";

/** `open` is undefined while the form is shown. */
export function FileList({ open }: { open?: string }) {
  const t = useT();
  const { draft, session } = useDraft();
  const [chosen, setChosen] = useState<File[]>([]);
  const forgetOnClose = useCallback(() => () => setChosen([]), []);
  async function upload(path: string, body: Blob, replaces?: string): Promise<ActionResult<unknown>> {
    if (body.size > LIMITS.draftBytes) {
      const { code, reason } = tooLarge("file", LIMITS.draftBytes, path);
      return { ok: false, problem: { code, detail: t(reason) } };
    }
    const outcome = await session.change(withQuery("/upload", { path, replaces }), { method: "PUT", body });
    if (outcome.ok) location.hash = hashOfPlace(path);
    return outcome;
  }
  async function uploadAll(folder: string): Promise<ActionResult<unknown>> {
    let outcome: ActionResult<unknown> = {
      ok: false,
      problem: { code: "invalid_input", detail: t("Choose at least one file.") },
    };
    for (const file of chosen) {
      const path = [folder, file.name.normalize()].filter(Boolean).join("/");
      outcome = await upload(path, file, draft.files.find((each) => each.path === path)?.hash);
      if (!outcome.ok) break;
    }
    return outcome;
  }

  return (
    <Section title={t("Files")}>
      <nav aria-label={t("Files")} className="max-h-64 overflow-y-auto rounded-lg border p-1">
        <a
          href={FORM_HASH}
          aria-current={open === undefined || undefined}
          className={`${LINK_CLASS} font-medium`}
        >
          {t("Description and instructions")}
        </a>
        {draft.files.map(({ path, hasConflict }) => (
          <a
            key={path}
            href={hashOfPlace(path)}
            aria-current={open === path || undefined}
            className={`${LINK_CLASS} font-mono text-xs`}
          >
            {revealHidden(path)}
            {hasConflict && <Badge tone="warn">{t("Conflict")}</Badge>}
          </a>
        ))}
      </nav>
      {draft.canEdit && (
        <div className="flex flex-wrap gap-2">
          <FormDialog
            trigger={t("Add file")}
            look={{ small: true }}
            action={(path: string) => upload(path, new Blob())}
            toInput={(values) => values.text("path").trim()}
            fields={["path"]}
            submit={t("Add file")}
          >
            <TextField
              label={t("File name")}
              name="path"
              hint={t("It can include a folder, as in references/guide.md.")}
            />
          </FormDialog>
          <FormDialog
            trigger={t("Upload files")}
            look={{ small: true }}
            description={t("A file replaces one that has the same name and folder.")}
            action={uploadAll}
            toInput={(values) => values.text("folder").trim().replace(/\/+$/, "")}
            submit={t("Upload files")}
          >
            <Field label={t("Files")}>
              {(control) => (
                <input
                  {...control}
                  type="file"
                  multiple
                  ref={forgetOnClose}
                  onChange={({ target }) => setChosen([...(target.files ?? [])])}
                />
              )}
            </Field>
            <TextField
              label={t("Folder")}
              name="folder"
              defaultValue={open?.includes("/") ? parentFolder(open) : ""}
              hint={t("Optional, such as assets.")}
            />
          </FormDialog>
        </div>
      )}
    </Section>
  );
}
