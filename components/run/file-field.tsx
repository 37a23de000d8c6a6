"use client";

import { clsx } from "clsx";
import { sortBy, sumBy } from "es-toolkit";
import { type FileWithPath, fromEvent } from "file-selector";
import { type ChangeEvent, type DragEvent, useMemo, useRef, useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import type { ControlProps } from "@/components/ui/field";
import { isIgnoredPath } from "@/lib/engine/bundle/upload/source-file";
import { formatBytes, LIMITS, tooLarge } from "@/lib/platform/limits";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

import { readFileProblem, writeFileProblem } from "./form-values";
import { summarizeFiles } from "./summarize-files";

const READING = msg("file_still_loading", "The file is still being read.");

interface Props {
  control: ControlProps;
  multiple: boolean;
  maxBytes: number;
  /** The file or files, as JSON. */
  value: string;
  onChange: (value: string) => void;
}

const pathOf = (file: FileWithPath) => (file.relativePath ?? file.name).replace(/^\.?\//, "");
const isInFolder = (file: FileWithPath) => pathOf(file).includes("/");

function encodeFile(file: FileWithPath): Promise<{ name: string; base64: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () =>
      resolve({ name: pathOf(file), base64: (reader.result as string).split(",")[1] ?? "" }),
    );
    reader.addEventListener("error", () => reject(new Error("A file can't be read", { cause: file.name })));
    reader.readAsDataURL(file);
  });
}

/** Why these files can't be sent, or null if they can. */
function choiceProblem(files: FileWithPath[], multiple: boolean, maxBytes: number): Message | null {
  if (files.length === 0) return phrase("That folder has no files.");
  if (!multiple && (files.length > 1 || isInFolder(files[0]!))) return phrase("This field takes one file.");
  if (files.length > LIMITS.runFiles)
    return phrase("Choose at most {limit, number} files.", { limit: LIMITS.runFiles });
  if (sumBy(files, ({ size }) => size) <= maxBytes) return null;

  return tooLarge(files.length > 1 ? "files" : "file", maxBytes, files[0]!.name).reason;
}

export function FileField({ control, multiple, maxBytes, value, onChange }: Props) {
  const t = useT();
  const fileInput = useRef<HTMLInputElement>(null);
  const folderInput = useRef<HTMLInputElement>(null);
  const latestChoice = useRef(0);
  const [isDraggingOver, setDraggingOver] = useState(false);
  const problem = useMemo(() => readFileProblem(value), [value]);
  const chosen = useMemo(
    () => (value && !problem ? [JSON.parse(value) as { name: string }].flat() : []),
    [value, problem],
  );

  async function choose(event: ChangeEvent<HTMLInputElement> | DragEvent) {
    event.preventDefault();
    setDraggingOver(false);
    const choice = ++latestChoice.current;
    const { target } = event;
    // A list is added to, so that a folder and a file can be sent together. Mark the field invalid while reading,
    // so that the form is not sent without the file or with the previous one.
    const earlier = multiple ? chosen : [];
    onChange(writeFileProblem(READING));
    const found = (await fromEvent(event).catch(() => [])) as FileWithPath[];
    // Reset the input, so that choosing the same file again fires a change event.
    if (target instanceof HTMLInputElement) target.value = "";
    // Loose files keep the order in which they were chosen. A folder's come in no order.
    const files = sortBy(
      found.filter((file) => !isInFolder(file) || !isIgnoredPath(pathOf(file))),
      [(file) => (isInFolder(file) ? pathOf(file) : "")],
    );
    const refusal = choiceProblem(files, multiple, maxBytes);
    const text = refusal
      ? writeFileProblem(refusal)
      : await Promise.all(files.map(encodeFile)).then(
          (sent) => {
            const names = new Set(sent.map(({ name }) => name));
            return JSON.stringify(
              multiple ? [...earlier.filter(({ name }) => !names.has(name)), ...sent] : sent[0],
            );
          },
          (error: Error) =>
            writeFileProblem(
              phrase("{name} can't be read. Choose the file again.", { name: error.cause as string }),
            ),
        );
    // Ignore the result if other files have been chosen meanwhile.
    if (choice === latestChoice.current) onChange(text);
  }
  function remove() {
    latestChoice.current++;
    onChange("");
  }
  return (
    <>
      <div
        onDrop={choose}
        onDragOver={(event) => {
          event.preventDefault();
          setDraggingOver(true);
        }}
        onDragLeave={() => setDraggingOver(false)}
        className={clsx(
          "flex flex-wrap items-center gap-2 rounded-md border border-dashed p-2 has-[[aria-invalid=true]]:border-bad",
          isDraggingOver ? "border-accent" : "border-edge",
        )}
      >
        <input
          {...control}
          ref={fileInput}
          type="file"
          multiple={multiple}
          onChange={choose}
          tabIndex={-1}
          className="sr-only"
        />
        <Button
          small
          aria-describedby={control["aria-describedby"]}
          onClick={() => fileInput.current!.click()}
        >
          {multiple ? t("Choose files") : t("Choose file")}
        </Button>
        {multiple && (
          <>
            <input ref={folderInput} type="file" hidden onChange={choose} {...{ webkitdirectory: "" }} />
            <Button small onClick={() => folderInput.current!.click()}>
              {t("Choose folder")}
            </Button>
          </>
        )}
        <span className="text-xs text-muted max-sm:hidden">
          {multiple ? t("Or drop files here.") : t("Or drop a file here.")}
        </span>
      </div>
      <div className="flex items-center justify-between gap-2">
        <output
          className={clsx(
            "text-xs wrap-anywhere",
            problem && problem.key !== READING.key ? "text-bad" : "text-muted",
          )}
        >
          {problem
            ? !control["aria-invalid"] && t(problem)
            : chosen.length > 0
              ? t("Selected: {files}", { files: summarizeFiles(t, chosen) })
              : t("Up to {size} in total for all files in this form.", { size: formatBytes(maxBytes) })}
        </output>
        {value && (
          <Button small variant="quiet" onClick={remove}>
            {multiple ? t("Remove files") : t("Remove file")}
          </Button>
        )}
      </div>
    </>
  );
}
