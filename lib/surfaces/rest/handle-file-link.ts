// File links. The secret in the address is the credential, so a token or a cookie in the request is ignored.

import { receiveUpload } from "@/lib/features/runs/file-links/receive-upload";
import { DOWNLOAD_PATH, openDownloadLink } from "@/lib/features/runs/file-links/shared/download-links";
import { openUploadLink, UPLOAD_PATH } from "@/lib/features/runs/file-links/shared/uploads";
import { getRunFile } from "@/lib/features/runs/get-run-file";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Download } from "@/lib/platform/files/download";
import { withSpool } from "@/lib/platform/files/spool";
import { execute } from "@/lib/platform/kernel/execute";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { countCall } from "./request-actor";
import { readChunks } from "./request-body";

/** Null if the path is not a file link's. */
export function handleFileLink(
  request: Request,
  pathname: string,
  label: { operation: string },
): Promise<unknown> | null {
  if (pathname.startsWith(DOWNLOAD_PATH)) {
    label.operation = getRunFile.name;
    return download(request, pathname.slice(DOWNLOAD_PATH.length));
  }
  if (!pathname.startsWith(UPLOAD_PATH)) return null;
  label.operation = receiveUpload.name;
  return upload(request, pathname.slice(UPLOAD_PATH.length));
}

async function download({ method }: Request, secret: string): Promise<Download> {
  if (method !== "GET" && method !== "HEAD")
    throw new Refusal("method_not_allowed", msg("download_link_method", "Use GET for a download link."));
  const { holder, file } = await openDownloadLink(secret);
  await countCall(holder.token!.id);
  return execute(getRunFile, holder, file);
}

async function upload(request: Request, secret: string) {
  if (request.method !== "PUT" && request.method !== "POST")
    throw new Refusal(
      "method_not_allowed",
      msg("upload_link_method", "Use PUT for an upload link, for example: curl -T FILE URL"),
    );
  // The form's own lines would be stored as part of the file.
  if (/^multipart\/form-data/i.test(request.headers.get("content-type") ?? ""))
    throw new Refusal(
      "bad_request",
      msg("upload_is_form", "Send the file itself, not a form. For example: curl -T FILE URL"),
    );
  const { holder, id } = await openUploadLink(secret);
  await countCall(holder.token!.id);
  const chunks = readChunks(request, LIMITS.runInputFileBytes, () =>
    tooLarge("upload", LIMITS.runInputFileBytes),
  );
  return withSpool((spool) => execute(receiveUpload, holder, { id, read: () => spool.add(chunks) }));
}
