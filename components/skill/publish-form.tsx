"use client";

import { clsx } from "clsx";
import { type FileWithPath, fromEvent } from "file-selector";
import { FolderUp } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ChangeEvent, type DragEvent, useState } from "react";

import { Badge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { Checkbox, Field } from "@/components/ui/field";
import { List, Section } from "@/components/ui/layout";
import type { UploadResult } from "@/lib/registry/publish-upload";
import { withQuery } from "@/lib/web/search-params";

import { VersionBadge } from "./badges";
import { type Progress, uploadFiles } from "./upload";

const EXPLANATIONS = {
  live: "It is in the catalog.",
  held: "It is stored, and not live. Release it from its Versions tab.",
  in_review: "An approver must review it before it can run.",
  unchanged: "These files were published already.",
};

export function PublishForm({ namespaces }: { namespaces: string[] }) {
  const router = useRouter();
  const [namespace, setNamespace] = useState(
    namespaces.includes("default") ? "default" : (namespaces[0] ?? ""),
  );
  const [hold, setHold] = useState(false);
  const [isOver, setOver] = useState(false);
  const [progress, setProgress] = useState<Progress | null>(null);
  const [results, setResults] = useState<UploadResult[]>([]);

  async function publish(event: DragEvent | ChangeEvent<HTMLInputElement>) {
    event.preventDefault();
    setOver(false);
    if (progress) return;
    setResults([]);
    setProgress({ label: "Reading" });
    const files = (await fromEvent(event).catch(() => [])) as FileWithPath[];
    // So that choosing the same file again, once it is put right, counts as a change.
    if (event.target instanceof HTMLInputElement) event.target.value = "";
    const nothing = [
      { path: "Nothing to publish", error: "That folder is empty, or the browser could not read it." },
    ];
    setResults(
      files.length > 0 ? await uploadFiles(files, { namespace, hold, onProgress: setProgress }) : nothing,
    );
    setProgress(null);
    router.refresh();
  }

  const chooser = clsx(buttonClass({}), "cursor-pointer outline-accent has-focus-visible:outline-2");
  return (
    <div className="space-y-6">
      <div className="grid grid-cols-1 items-end gap-4 sm:grid-cols-2">
        <Field label="Namespace">
          {(control) => (
            <select {...control} value={namespace} onChange={(event) => setNamespace(event.target.value)}>
              {namespaces.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
        </Field>
        <Checkbox
          label="Hold"
          hint="Store it without making it live."
          checked={hold}
          onChange={(event) => setHold(event.target.checked)}
        />
      </div>

      <div
        data-testid="drop-zone"
        onDrop={publish}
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
        {progress && (
          <label className="grid justify-items-center gap-2 wrap-anywhere">
            {progress.label}…
            <progress value={progress.share} className="w-56 accent-accent" />
          </label>
        )}
        <div hidden={progress !== null} className="space-y-3">
          <p className="font-medium">Drop a skill's folder, a folder of many, or a zip</p>
          <div className="flex justify-center gap-2">
            <label className={chooser}>
              Choose a folder
              <input type="file" className="sr-only" onChange={publish} {...{ webkitdirectory: "" }} />
            </label>
            <label className={chooser}>
              Choose a zip
              <input type="file" multiple accept=".zip,.skill" className="sr-only" onChange={publish} />
            </label>
          </div>
          <p className="text-xs text-muted">A skill is a folder with a SKILL.md, skill.yaml or skill.json.</p>
        </div>
      </div>

      <div aria-live="polite">
        {results.length > 0 && (
          <Section title="Results">
            <List>
              {results.map((result, index) => (
                <ResultRow key={index} result={result} />
              ))}
            </List>
          </Section>
        )}
      </div>
    </div>
  );
}

function ResultRow({ result }: { result: UploadResult }) {
  const isRefused = "error" in result;
  return (
    <li className="flex items-start gap-3 px-3 py-2.5">
      <span className="w-20 shrink-0">
        {isRefused ? <Badge tone="bad">Refused</Badge> : <VersionBadge status={result.status} />}
      </span>
      <div className="min-w-0 wrap-anywhere">
        {isRefused ? (
          <p className="font-medium">{result.path}</p>
        ) : (
          <Link
            href={withQuery(`/skills/${result.skill}`, { version: result.version })}
            className="font-medium link"
          >
            {result.skill}@{result.version}
          </Link>
        )}
        <p className="text-muted">{isRefused ? result.error : EXPLANATIONS[result.status]}</p>
      </div>
    </li>
  );
}
