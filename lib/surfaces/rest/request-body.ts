import { promisify } from "node:util";
import { gunzip } from "node:zlib";

import { Refusal } from "@/lib/platform/errors/errors";
import { joinChunks } from "@/lib/platform/files/content";
import { type BodyLimit, decodeBody } from "@/lib/platform/json/json-body";
import { canSomewhere } from "@/lib/platform/kernel/access";
import type { Actor } from "@/lib/platform/kernel/actor";
import { formatBytes, LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

export const FORM_BODY: BodyLimit = {
  bytes: LIMITS.formBytes,
  structureBytes: LIMITS.formBytes,
  refusal: msg("form_too_large", "The request is too large. The limit is {limit}.", {
    limit: formatBytes(LIMITS.formBytes),
  }),
};

export const ORDINARY_BODY: BodyLimit = {
  bytes: LIMITS.bodyBytes,
  structureBytes: LIMITS.bodyStructureBytes,
  refusal: msg(
    "body_too_large",
    "The request is too large. The limit is {limit}, of which {structure} may be outside strings.",
    { limit: formatBytes(LIMITS.bodyBytes), structure: formatBytes(LIMITS.bodyStructureBytes) },
  ),
};

// A client may write each character of a run's input as a six-byte escape, and its files are in base64. The
// operation has the exact limits.
export const RUN_BODY: BodyLimit = {
  bytes: 3 * LIMITS.runInputBytes + 1.4 * LIMITS.runInputFileBytes,
  structureBytes: LIMITS.runInputBytes + LIMITS.bodyStructureBytes,
  refusal: msg(
    "run_request_too_large",
    "The request is too large. The limit is {input} for a run's input, and {files} for its files.",
    { input: formatBytes(LIMITS.runInputBytes), files: formatBytes(LIMITS.runInputFileBytes) },
  ),
};

/** For a request that may carry a run's input. */
export function runBodyLimitFor(actor: Actor): BodyLimit {
  return canSomewhere(actor, "runs.start") ? RUN_BODY : ORDINARY_BODY;
}

/** A Content-Length over the limit is refused without reading. */
export async function* readChunks(
  { body, headers }: Request,
  maxBytes: number,
  refuse: () => Refusal,
): AsyncGenerator<Uint8Array> {
  if (!body) return;
  if (Number(headers.get("content-length")) > maxBytes) throw refuse();
  let size = 0;
  try {
    for await (const chunk of body.values({ preventCancel: true })) {
      if ((size += chunk.length) > maxBytes) break;
      yield chunk;
    }
  } catch {
    throw new Refusal("bad_request", msg("request_incomplete", "The request was cut off. Try again."));
  }
  if (size <= maxBytes) return;
  // The rest is discarded, or the next request on this connection would wait behind it forever.
  body.pipeTo(new WritableStream()).catch(() => {});
  throw refuse();
}

function readBytes(...reading: Parameters<typeof readChunks>): Promise<Uint8Array<ArrayBuffer>> {
  return joinChunks(readChunks(...reading)) as Promise<Uint8Array<ArrayBuffer>>;
}

/** Reads a body that may be compressed with gzip. The limit also holds once it is unpacked. */
export async function readUnzipped(request: Request, maxBytes: number): Promise<Uint8Array<ArrayBuffer>> {
  const refuse = () => tooLarge("request", maxBytes);
  const bytes = await readBytes(request, maxBytes, refuse);
  if (!/^(x-)?gzip$/i.test(request.headers.get("content-encoding") ?? "")) return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: maxBytes }).catch((error: unknown) => {
    throw error instanceof RangeError
      ? refuse()
      : new Refusal("bad_request", msg("body_not_gzip", "The body is not valid gzip."));
  });
}

export function readBodyBytes(request: Request, limit: BodyLimit): Promise<Uint8Array> {
  return readBytes(request, limit.bytes, () => new Refusal("too_large", limit.refusal));
}

/** Reads a body as text that is safe to parse. */
export async function readBody(request: Request, limit: BodyLimit): Promise<string> {
  return decodeBody(await readBodyBytes(request, limit), limit);
}
