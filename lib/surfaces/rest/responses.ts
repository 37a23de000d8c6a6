import { Readable } from "node:stream";

import contentDisposition from "content-disposition";

import { toProblem } from "@/lib/platform/errors/problem";
import { toWebStream } from "@/lib/platform/files/content";
import { Download } from "@/lib/platform/files/download";
import { stringifyJson } from "@/lib/platform/json/json";
import { isExport } from "@/lib/platform/kernel/table-export";
import type { Translator } from "@/lib/platform/messages/translator";
import { readDemo } from "@/lib/surfaces/web/demo";

import { JsonResponse } from "./json-response";
import { observe } from "./observe";

export const NO_STORE = { "cache-control": "no-store" };

/** What the work has found out about its request. */
interface Label {
  operation: string;
  t?: Translator;
}

/** Responds with the result of `work`, as JSON or a download, or with its error as an RFC 9457 problem. */
export function respond(operation: string, work: (label: Label) => Promise<unknown>): Promise<Response> {
  const label: Label = { operation };
  return observe(label, () =>
    work(label)
      .then(toResponse)
      .catch((error: unknown) => toProblemResponse(error, label.t)),
  );
}

export function toProblemResponse(error: unknown, t?: Translator): Response {
  const problem = toProblem(error, t);
  return Response.json(problem, {
    status: problem.status,
    headers: {
      ...NO_STORE,
      "content-type": "application/problem+json",
      ...(problem.status === 401 && { "www-authenticate": "Bearer" }),
      ...(problem.status === 429 && { "retry-after": "60" }),
    },
  });
}

function toResponse(result: unknown): Response {
  if (result instanceof Response) return result;
  if (isExport(result))
    return new Response(Readable.toWeb(Readable.from(result.text, { objectMode: false })) as ReadableStream, {
      headers: {
        ...NO_STORE,
        "content-type": result.mediaType,
        "content-disposition": contentDisposition(readDemo() ? `demo-${result.fileName}` : result.fileName),
      },
    });
  if (!(result instanceof Download)) return new JsonResponse(stringifyJson(result), NO_STORE);
  return new Response(toWebStream(result.chunks), {
    headers: {
      // Most large files are compressed already, and a known length lets a browser show progress.
      "cache-control": "no-store, no-transform",
      "content-type": result.type,
      "content-disposition": contentDisposition(result.name),
      ...(result.size !== undefined && { "content-length": String(result.size) }),
    },
  });
}
