// OpenTelemetry's protocol over HTTP, in JSON or protobuf: https://opentelemetry.io/docs/specs/otlp/#otlphttp

import { reportTelemetry } from "@/lib/features/agents/report-telemetry";
import { entryObstacle } from "@/lib/platform/kernel/access";
import { type Actor, ANONYMOUS } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";

import { isProtobuf, PROTOBUF, readLogs } from "./otlp-body";
import { actorOfBearer } from "./request-actor";
import { NO_STORE, respond } from "./responses";

/** Handles /api/otlp/v1/logs. */
export function handleLogs(request: Request): Promise<Response> {
  return respond(reportTelemetry.name, async () => {
    const actor = await authenticate(request);
    await execute(reportTelemetry, actor, await readLogs(request));
    return accepted(request);
  });
}

/** Cursor sends its metrics to the same base address as its logs, and needs both to answer. They are never read. */
export function handleMetrics(request: Request): Promise<Response> {
  return respond("otlp.metrics", async () => {
    await authenticate(request);
    return accepted(request);
  });
}

/** Refuses a stranger before the body is read. */
async function authenticate(request: Request): Promise<Actor> {
  const actor = (await actorOfBearer(request)) ?? ANONYMOUS;
  const obstacle = entryObstacle(actor, reportTelemetry);
  if (obstacle) throw obstacle;
  return actor;
}

/** An empty message, in the request's encoding. */
function accepted(request: Request): Response {
  return isProtobuf(request)
    ? new Response("", { headers: { ...NO_STORE, "content-type": PROTOBUF } })
    : Response.json({}, { headers: NO_STORE });
}
