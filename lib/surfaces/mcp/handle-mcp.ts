import {
  createMcpHandler,
  localhostAllowedHostnames,
  validateHostHeader,
  validateOriginHeader,
} from "@modelcontextprotocol/server";
import { attempt } from "es-toolkit";

import { parseLargeBody } from "@/lib/engine/thread/large-json";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import { decodeBody } from "@/lib/platform/json/json-body";
import { parseJson } from "@/lib/platform/json/parse-json";
import { entryObstacle } from "@/lib/platform/kernel/access";
import { type Actor, ANONYMOUS, type Person } from "@/lib/platform/kernel/actor";
import { closedObstacle } from "@/lib/platform/kernel/closed";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";
import { challengeFor } from "@/lib/surfaces/oauth/metadata";
import { actorOfBearer } from "@/lib/surfaces/rest/request-actor";
import { readBodyBytes, RUN_BODY, runBodyLimitFor } from "@/lib/surfaces/rest/request-body";
import { respond } from "@/lib/surfaces/rest/responses";

import { serverFor } from "./server";

const handler = createMcpHandler(({ authInfo }) => serverFor(authInfo!.extra!.person as Person), {
  maxRequestBodySize: RUN_BODY.bytes,
});

/** Handles /api/mcp. Accepts only a bearer token, and never the console's cookie. */
export async function handleMcp(request: Request): Promise<Response> {
  const response = await answer(request);
  if (response.status === 401) response.headers.set("www-authenticate", challengeFor(request));
  return response;
}

function answer(request: Request): Promise<Response> {
  return respond("mcp", async () => {
    checkHostAndOrigin(request.headers);
    const person = (await actorOfBearer(request)) ?? ANONYMOUS;
    const obstacle = entryObstacle(person, { permission: "skills.read" }) ?? (await closedObstacle(person));
    if (obstacle) throw obstacle;
    const { url, method, headers, signal } = request;
    const { body, parsedBody } = await readMessage(request, person);
    return handler.fetch(new Request(url, { method, headers, signal, body }), {
      authInfo: { token: "", clientId: "", scopes: [], extra: { person } },
      parsedBody,
    });
  });
}

/** The SDK's parser would round long numbers. Invalid JSON is left for the SDK to refuse. */
async function readMessage(request: Request, actor: Actor): Promise<{ body?: string; parsedBody?: unknown }> {
  if (!request.body) return {};
  const limit = runBodyLimitFor(actor);
  const bytes = await readBodyBytes(request, limit);
  const large = await parseLargeBody(bytes, limit, ["params", "arguments"]).catch(asRefusal);
  if (large && !(large instanceof Refusal)) return { parsedBody: large };
  const body = decodeBody(bytes, limit);
  const [error, message] = attempt(() => parseJson(body));
  return { body, parsedBody: error ? undefined : message };
}

/** Protects against DNS rebinding. */
function checkHostAndOrigin(headers: Headers): void {
  const { hostname } = new URL(readSettings().url);
  const local = localhostAllowedHostnames();
  if (!validateHostHeader(headers.get("host"), [hostname, ...local]).ok)
    throw new Refusal(
      "forbidden",
      msg(
        "host_not_allowed",
        "The Host header doesn't match this server. If people use that name to reach it, set SKILLYARD_URL to it.",
      ),
    );
  if (!validateOriginHeader(headers.get("origin"), local.includes(hostname) ? local : [hostname]).ok)
    throw new Refusal("forbidden", msg("origin_not_allowed", "The Origin header doesn't match this server."));
}
