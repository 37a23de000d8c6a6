import { attempt } from "es-toolkit";
import { useEffect } from "react";

import { useT } from "#use-t";
import { WithError } from "@/components/ui/action-button";
import { Button, buttonClass } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { revealHidden } from "@/components/ui/format";
import { Empty } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import { hasConflict } from "@/lib/engine/bundle/editing/merge-text";
import { imageTypeOf } from "@/lib/engine/bundle/image-type";
import { splitInstructions } from "@/lib/engine/bundle/manifest/instructions";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { useDraft } from "../draft-context";
import { CodeEditor } from "./code-editor";
import { ConflictChooser } from "./conflict-chooser";
import { FORM_HASH, hashOfPlace, type Place } from "./place";
import { downloadUrl, Preview } from "./preview";

/** One file of the draft, as text if it is text. */
export function FilePane({ path, line }: Place) {
  const t = useT();
  const { draft, files, session } = useDraft();
  const stored = draft.files.find((file) => file.path === path);
  const file = files.get(path);
  useEffect(() => {
    if (stored && !file) void session.open(path);
  }, [session, path, stored, file]);
  const move = (to: string) => session.change(withQuery("/file", { path, to }), { method: "PATCH" });
  const keep = useAction(move);
  if (!stored && !file) return <Empty title={t("The draft has no file named {path}.", { path })} />;

  const text = file?.text;
  const isMarkdown = /\.(md|markdown)$/i.test(path);
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="min-w-0 flex-1 basis-40 font-mono font-medium wrap-anywhere">{revealHidden(path)}</h2>
        {stored && (
          <a download href={downloadUrl(draft.id, stored)} className={buttonClass({ small: true })}>
            {t("Download")}
          </a>
        )}
        {draft.canEdit && (
          <>
            <FormDialog
              trigger={t("Rename file")}
              look={{ small: true }}
              action={async (to: string) => {
                const outcome = await move(to);
                if (outcome.ok) location.hash = hashOfPlace(to);
                return outcome;
              }}
              toInput={(values) => values.text("to").trim()}
              fields={["to"]}
              submit={t("Rename file")}
            >
              <TextField label={t("File name")} name="to" defaultValue={path} />
            </FormDialog>
            <ConfirmDialog
              trigger={t("Remove file")}
              title={t("Remove {path}?", { path })}
              description={t("The file will be removed from this draft. Published versions keep their copy.")}
              submit={t("Remove file")}
              input={null}
              action={async () => {
                const outcome = await session.remove(path);
                if (outcome.ok) location.hash = FORM_HASH;
                return outcome;
              }}
            />
          </>
        )}
      </div>
      <ConflictChooser path={path} />
      {stored?.hasConflict && draft.canEdit && file && !hasConflict(file.conflicted ?? file.base ?? "") && (
        <Notice
          tone="warn"
          title={t("The draft and a newer version disagree about this file. Keep it or remove it.")}
        >
          <WithError error={keep.problem?.detail}>
            <Button small pending={keep.pending} onClick={() => keep.call(path)}>
              {t("Keep file")}
            </Button>
          </WithError>
        </Notice>
      )}
      {typeof text === "string" && (
        <div className={isMarkdown ? "grid grid-cols-1 gap-3 xl:grid-cols-2" : undefined}>
          <CodeEditor
            path={path}
            label={path}
            value={text}
            line={line}
            hasLineNumbers
            isReadOnly={!draft.canEdit}
            onChange={(typed) => session.edit(path, typed)}
          />
          {isMarkdown && (
            <Preview path={path} text={attempt(() => splitInstructions(text, path).body)[1] ?? text} />
          )}
        </div>
      )}
      {stored && imageTypeOf(path) ? (
        <img
          src={downloadUrl(draft.id, stored)}
          alt={path}
          className="max-h-[28rem] max-w-full rounded-md border"
        />
      ) : (
        text === null && (
          <Empty title={t("This file can't be edited as text.")}>
            {t("To replace it, upload a file with the same name.")}
          </Empty>
        )
      )}
    </div>
  );
}
