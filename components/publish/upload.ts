import type { FileWithPath } from "file-selector";

import type { T } from "@/components/language/console-translator";
import { ARCHIVE_NAME } from "@/lib/engine/bundle/upload/paths";
import type { UploadResult } from "@/lib/features/registry/publishing/publish-versions";
import { reasonOf, Refusal } from "@/lib/platform/errors/errors";
import type { Problem } from "@/lib/platform/errors/problem";
import { groupBy } from "@/lib/platform/group-by";
import type { Progress } from "@/lib/platform/kernel/operation";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { type Message, phrase } from "@/lib/platform/messages/message";
import { CONSOLE_HEADER } from "@/lib/surfaces/web/console-header";

export interface UploadStage {
  label: Message;
  /** Progress from 0 to 1, or undefined if it is unknown. */
  share?: number;
}

export interface UploadTarget {
  namespace: string;
  hold: boolean;
  replace: boolean;
}

type OnStage = (stage: UploadStage) => void;

const NO_RESPONSE = phrase("The server didn't respond. Check your connection and try again.");

const pathOf = (file: FileWithPath) => (file.relativePath ?? file.name).replace(/^\.?\//, "").normalize();

/** Publishes what was dropped: archives one by one, or folders and loose files as one archive. */
export async function uploadFiles(
  t: T,
  files: FileWithPath[],
  destination: UploadTarget,
  onStage: OnStage,
): Promise<UploadResult[]> {
  const kinds = groupBy(files, (file) => !pathOf(file).includes("/") && ARCHIVE_NAME.test(file.name));
  const results: UploadResult[][] = [];
  for (const archive of kinds.get(true) ?? []) {
    results.push(
      await catchAsResult(t, archive.name, () => sendArchive(archive, archive.name, destination, onStage)),
    );
  }
  const others = kinds.get(false);
  if (others) {
    const [top = "", below] = pathOf(others[0]!).split("/");
    // Loose files have no folder to name their skill.
    const name = below ? top : "upload";
    results.push(await catchAsResult(t, top, () => sendFolder(t, others, name, destination, onStage)));
  }
  return results.flat();
}

export function importRepository(
  t: T,
  repository: { url: string },
  destination: UploadTarget,
  onStage: OnStage,
): Promise<UploadResult[]> {
  onStage({ label: phrase("Fetching repository…") });
  return catchAsResult(t, t("Repository"), () =>
    post("/imports", JSON.stringify({ ...repository, ...destination }), onStage),
  );
}

function catchAsResult(t: T, path: string, publish: () => Promise<UploadResult[]>): Promise<UploadResult[]> {
  return publish().catch((error: unknown) => [{ path, error: t(reasonOf(error)) }]);
}

async function sendFolder(
  t: T,
  dropped: FileWithPath[],
  name: string,
  destination: UploadTarget,
  onStage: OnStage,
): Promise<UploadResult[]> {
  const [{ selectFiles }, { packZip }] = await Promise.all([
    import("@/lib/engine/bundle/upload/select-files"),
    import("@/lib/engine/bundle/upload/pack-zip"),
  ]);
  // A browser doesn't say which files are executable.
  const listed = dropped.map((file) => ({
    path: pathOf(file),
    size: file.size,
    executable: false,
    read: async () => new Uint8Array(await file.arrayBuffer()),
  }));
  const { files, refused: unsent } = await selectFiles(listed, name);
  const refused = unsent.map(({ path, error }) => ({ path, error: t(error) }));
  if (files.length === 0) return refused;
  const archive = await packZip(files, (count) =>
    onStage({ label: phrase("Packing {name}…", { name }), share: count / files.length }),
  );
  return [...(await sendArchive(archive, name, destination, onStage)), ...refused];
}

async function sendArchive(
  archive: Blob,
  filename: string,
  { namespace, hold, replace }: UploadTarget,
  onStage: OnStage,
): Promise<UploadResult[]> {
  if (archive.size > LIMITS.uploadBytes) throw tooLarge("file", LIMITS.uploadBytes, filename);
  const query = new URLSearchParams({ namespace, filename, hold: String(hold), replace: String(replace) });
  return post(`/skills?${query.toString()}`, archive, onStage);
}

/** Posts to the REST API, because a server action reports no progress and buffers the body before authorizing. */
function post(route: string, body: Blob | string, onStage: OnStage): Promise<UploadResult[]> {
  const request = new XMLHttpRequest();
  const lastLine = () => {
    try {
      return JSON.parse(request.responseText.trimEnd().split("\n").at(-1)!) as Partial<
        Problem & { progress: Progress; items: UploadResult[] }
      >;
    } catch {
      // The last line has not fully arrived.
      return {};
    }
  };
  request.open("POST", `/api/v1${route}`);
  request.setRequestHeader(CONSOLE_HEADER, "1");
  request.setRequestHeader("accept", "application/x-ndjson");
  if (body instanceof Blob) {
    request.upload.addEventListener("progress", ({ loaded, total }) =>
      onStage(
        loaded < total
          ? { label: phrase("Uploading…"), share: loaded / total }
          : { label: phrase("Unpacking…") },
      ),
    );
  }
  request.addEventListener("progress", () => {
    const { progress } = lastLine();
    if (progress)
      onStage({
        label: phrase("Publishing {done, number} of {total, plural, one {# skill} other {# skills}}…", {
          done: progress.done,
          total: progress.total,
        }),
        share: progress.done / progress.total,
      });
  });
  return new Promise((resolve, reject) => {
    request.addEventListener("loadend", () => {
      const { items, detail } = lastLine();
      if (items) resolve(items);
      else reject(detail ? new Error(detail) : new Refusal("unavailable", NO_RESPONSE));
    });
    request.send(body);
  });
}
