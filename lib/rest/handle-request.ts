import contentDisposition from "content-disposition";

import { toProblem } from "@/lib/base/problem";
import { execute } from "@/lib/kernel/execute";
import type { Context } from "@/lib/kernel/operation";

import { NDJSON, withProgress } from "./progress-stream";
import { actorOfRequest } from "./request-actor";
import { inputOfRequest } from "./request-input";
import { matchRoute } from "./routes";

const NO_STORE = { "cache-control": "no-store" };

/** All of /api/v1. */
export async function handleRequest(request: Request): Promise<Response> {
  try {
    const { operation, parameters } = matchRoute(request.method, new URL(request.url).pathname);
    const actor = await actorOfRequest(request);
    // A stranger is about to be refused, so their body isn't read.
    const input = actor.kind === "anonymous" ? {} : await inputOfRequest(request, operation);
    const call = (report?: Context["report"]) =>
      execute(operation, actor, { ...input, ...parameters }, report);
    const result = await (request.headers.get("accept")?.includes(NDJSON) ? withProgress(call) : call());
    return operation.isPending?.(result)
      ? Response.json(result, { status: 202, headers: { ...NO_STORE, "retry-after": "2" } })
      : toResponse(result);
  } catch (error) {
    const problem = toProblem(error);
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
}

function toResponse(result: unknown): Response {
  if (result instanceof Response) return result;
  if (!(result instanceof File)) return Response.json(result, { headers: NO_STORE });
  return new Response(result, {
    headers: { ...NO_STORE, "content-disposition": contentDisposition(result.name) },
  });
}
