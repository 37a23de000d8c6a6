import { translatorOf } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import type { Context } from "@/lib/platform/kernel/operation";
import { exportView } from "@/lib/platform/kernel/table-export";
import { CONSOLE_HEADER } from "@/lib/surfaces/web/console-header";

import { handleFileLink } from "./handle-file-link";
import { openApiDocument } from "./openapi";
import { NDJSON, withProgress } from "./progress-stream";
import { actorOfRequest } from "./request-actor";
import { inputOfRequest } from "./request-input";
import { NO_STORE, respond } from "./responses";
import { matchRoute } from "./routes";

/** Handles /api/v1. */
export function handleRequest(request: Request): Promise<Response> {
  return respond("api", async (label) => {
    const { pathname } = new URL(request.url);
    if (pathname === "/api/v1/openapi.json" && request.method === "GET") return openApiDocument();
    const linked = handleFileLink(request, pathname, label);
    if (linked) return linked;
    const { operation, parameters } = matchRoute(request.method, pathname);
    label.operation = operation.name;
    const isForPerson = operation.output === exportView || request.headers.has(CONSOLE_HEADER);
    const actor = await actorOfRequest(request, isForPerson);
    label.t = translatorOf(actor);
    const input = await inputOfRequest(request, operation, actor);
    const call = (report?: Context["report"]) =>
      execute(operation, actor, { ...input, ...parameters }, { report });
    const result = await (request.headers.get("accept")?.includes(NDJSON)
      ? withProgress(call, label.t)
      : call());
    return operation.isPending?.(result)
      ? Response.json(result, { status: 202, headers: { ...NO_STORE, "retry-after": "2" } })
      : result;
  });
}
