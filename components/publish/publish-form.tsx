"use client";

import { clsx } from "clsx";
import { type FileWithPath, fromEvent } from "file-selector";
import { FolderUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ChangeEvent, type DragEvent, useState } from "react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { buttonClass } from "@/components/ui/button";
import { Checkbox, SelectField } from "@/components/ui/field";
import { choicesOf } from "@/components/ui/format";
import type { UploadResult } from "@/lib/features/registry/publishing/publish-versions";
import { msg, phrase } from "@/lib/platform/messages/message";

import { ImportDialog } from "./import-dialog";
import { Results } from "./results";
import { type UploadTarget, importRepository, type UploadStage, uploadFiles } from "./upload";

const emptyFolder = (t: T) => [
  { path: t("Nothing to publish"), error: t("The folder is empty, or your browser couldn't read it.") },
];

export function PublishForm({
  namespaces,
  initialNamespace,
}: {
  namespaces: string[];
  initialNamespace: string;
}) {
  const t = useT();
  const router = useRouter();
  const [destination, setDestination] = useState<UploadTarget>({
    namespace: initialNamespace,
    hold: false,
    replace: false,
  });
  const change = (changes: Partial<UploadTarget>) => setDestination({ ...destination, ...changes });
  const [isDraggingOver, setDraggingOver] = useState(false);
  const [stage, setStage] = useState<UploadStage | null>(null);
  const [results, setResults] = useState<UploadResult[]>([]);

  async function publish(work: () => Promise<UploadResult[]>) {
    if (stage) return;
    setResults([]);
    setStage({ label: phrase("Reading files…") });
    setResults(await work());
    setStage(null);
    router.refresh();
  }

  function uploadChosen(event: DragEvent | ChangeEvent<HTMLInputElement>) {
    event.preventDefault();
    setDraggingOver(false);
    return publish(async () => {
      const files = (await fromEvent(event).catch(() => [])) as FileWithPath[];
      // Reset the input, so that choosing the same file again after fixing it fires a change event.
      if (event.target instanceof HTMLInputElement) event.target.value = "";
      return files.length > 0 ? uploadFiles(t, files, destination, setStage) : emptyFolder(t);
    });
  }

  const chooser = clsx(buttonClass({}), "cursor-pointer outline-accent has-focus-visible:outline-2");
  return (
    <div className="space-y-6">
      <div className="grid grid-cols-1 items-center gap-4 sm:grid-cols-2">
        <SelectField
          label={t("Namespace")}
          choices={choicesOf(namespaces, String)}
          value={destination.namespace}
          onChange={(event) => change({ namespace: event.target.value })}
        />
        <div className="space-y-2">
          <Checkbox
            label={t("Hold")}
            hint={t(
              "Publish the version without making it live, so that you can start a canary or release it later.",
            )}
            checked={destination.hold}
            onChange={(event) => change({ hold: event.target.checked })}
          />
          <Checkbox
            label={t(msg("publish_replace", "Replace"))}
            hint={t("Publish even if someone else owns a skill with the same name.")}
            checked={destination.replace}
            onChange={(event) => change({ replace: event.target.checked })}
          />
        </div>
      </div>

      <div
        data-testid="drop-zone"
        onDrop={uploadChosen}
        onDragOver={(event) => {
          event.preventDefault();
          setDraggingOver(true);
        }}
        onDragLeave={() => setDraggingOver(false)}
        className={clsx(
          "flex min-h-56 flex-col items-center justify-center gap-3 rounded-xl border border-dashed p-6 text-center",
          isDraggingOver ? "border-accent bg-accent-soft" : "border-edge bg-panel",
        )}
      >
        <FolderUp className="size-7 text-muted" strokeWidth={1.5} />
        {stage && (
          <label className="grid justify-items-center gap-2 wrap-anywhere">
            {t(stage.label)}
            <progress
              value={stage.share}
              className="h-1.5 w-56 overflow-hidden rounded-full bg-hover [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-hover [&::-webkit-progress-value]:bg-accent"
            />
          </label>
        )}
        <div hidden={stage !== null} className="space-y-3">
          <p className="font-medium">
            {t("Drop a skill folder, a folder of skills, or a .zip or .tar.gz file here")}
          </p>
          <div className="flex flex-wrap justify-center gap-2">
            <label className={chooser}>
              {t("Choose folder")}
              <input type="file" className="sr-only" onChange={uploadChosen} {...{ webkitdirectory: "" }} />
            </label>
            <label className={chooser}>
              {t("Choose archive")}
              <input
                type="file"
                multiple
                accept=".zip,.skill,.gz,.tgz,.tar"
                className="sr-only"
                onChange={uploadChosen}
              />
            </label>
            <ImportDialog
              onImport={(repository) =>
                void publish(() => importRepository(t, repository, destination, setStage))
              }
            />
          </div>
          <p className="text-xs text-muted">
            {t("A skill is a folder that contains a SKILL.md, skill.yaml or skill.json file.")}
          </p>
        </div>
      </div>

      {results.length > 0 && <Results title={t("Results")} results={results} />}
    </div>
  );
}
