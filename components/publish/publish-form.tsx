"use client";

import { clsx } from "clsx";
import { type FileWithPath, fromEvent } from "file-selector";
import { FolderUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ChangeEvent, type DragEvent, useState } from "react";

import { Button, buttonClass } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox, SelectField, TextField } from "@/components/ui/field";
import { choicesOf } from "@/components/ui/format";
import { submitWith } from "@/components/ui/use-action";
import type { UploadResult } from "@/lib/registry/publish-versions";

import { readRepository, RepositoryFields, URL_HINT } from "./repository-fields";
import { Results } from "./results";
import { type Destination, importRepository, type Stage, uploadFiles } from "./upload";

const NOTHING = [
  { path: "Nothing to publish", error: "That folder is empty, or the browser could not read it." },
];

export function PublishForm({ namespaces }: { namespaces: string[] }) {
  const router = useRouter();
  const namespace = namespaces.includes("default") ? "default" : (namespaces[0] ?? "");
  const [destination, setDestination] = useState<Destination>({ namespace, hold: false, replace: false });
  const change = (changes: Partial<Destination>) => setDestination({ ...destination, ...changes });
  const [repository, setRepository] = useState<{ url: string; ref: string | null; path: string | null }>();
  const [isOver, setOver] = useState(false);
  const [stage, setStage] = useState<Stage | null>(null);
  const [results, setResults] = useState<UploadResult[]>([]);

  async function publish(work: () => Promise<UploadResult[]>) {
    if (stage) return;
    setResults([]);
    setStage({ label: "Reading" });
    setResults(await work());
    setStage(null);
    router.refresh();
  }

  function take(event: DragEvent | ChangeEvent<HTMLInputElement>) {
    event.preventDefault();
    setOver(false);
    return publish(async () => {
      const files = (await fromEvent(event).catch(() => [])) as FileWithPath[];
      // So that choosing the same file again, once it is put right, counts as a change.
      if (event.target instanceof HTMLInputElement) event.target.value = "";
      return files.length > 0 ? uploadFiles(files, destination, setStage) : NOTHING;
    });
  }

  const chooser = clsx(buttonClass({}), "cursor-pointer outline-accent has-focus-visible:outline-2");
  return (
    <div className="space-y-6">
      <div className="grid grid-cols-1 items-center gap-4 sm:grid-cols-2">
        <SelectField
          label="Namespace"
          choices={choicesOf(namespaces, String)}
          value={destination.namespace}
          onChange={(event) => change({ namespace: event.target.value })}
        />
        <div className="space-y-2">
          <Checkbox
            label="Hold"
            hint="Store it without making it live, for a canary or for later."
            checked={destination.hold}
            onChange={(event) => change({ hold: event.target.checked })}
          />
          <Checkbox
            label="Replace"
            hint="It is a rewrite of someone else's skill of that name."
            checked={destination.replace}
            onChange={(event) => change({ replace: event.target.checked })}
          />
        </div>
      </div>

      <div
        data-testid="drop-zone"
        onDrop={take}
        onDragOver={(event) => {
          event.preventDefault();
          setOver(true);
        }}
        onDragLeave={() => setOver(false)}
        className={clsx(
          "flex min-h-56 flex-col items-center justify-center gap-3 rounded-xl border border-dashed p-6 text-center",
          isOver ? "border-accent bg-accent-soft" : "border-edge bg-panel",
        )}
      >
        <FolderUp className="size-7 text-muted" strokeWidth={1.5} />
        {stage && (
          <label className="grid justify-items-center gap-2 wrap-anywhere">
            {stage.label}…
            <progress
              value={stage.share}
              className="h-1.5 w-56 overflow-hidden rounded-full bg-hover [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-hover [&::-webkit-progress-value]:bg-accent"
            />
          </label>
        )}
        <div hidden={stage !== null} className="space-y-3">
          <p className="font-medium">Drop a skill's folder, a folder of many, a zip or a tar.gz</p>
          <div className="flex flex-wrap justify-center gap-2">
            <label className={chooser}>
              Choose a folder
              <input type="file" className="sr-only" onChange={take} {...{ webkitdirectory: "" }} />
            </label>
            <label className={chooser}>
              Choose an archive
              <input
                type="file"
                multiple
                accept=".zip,.skill,.gz,.tgz,.tar"
                className="sr-only"
                onChange={take}
              />
            </label>
            <Dialog
              trigger="Import from git"
              title="Import from git"
              description="This takes its skills once. To keep them in step, add a source under Settings."
            >
              {(close) => (
                <form
                  method="post"
                  className="space-y-4"
                  onSubmit={submitWith((values) => {
                    const given = { url: values.text("url"), ...readRepository(values) };
                    setRepository(given);
                    close();
                    void publish(() => importRepository(given, destination, setStage));
                  })}
                >
                  <TextField
                    label="Repository"
                    name="url"
                    required
                    autoComplete="off"
                    hint={URL_HINT}
                    defaultValue={repository?.url}
                  />
                  <RepositoryFields
                    saved={repository}
                    tokenHint="For a private repository. It is not kept."
                  />
                  <Button type="submit" variant="primary">
                    Import
                  </Button>
                </form>
              )}
            </Dialog>
          </div>
          <p className="text-xs text-muted">A skill is a folder with a SKILL.md, skill.yaml or skill.json.</p>
        </div>
      </div>

      {results.length > 0 && <Results title="Results" results={results} />}
    </div>
  );
}
