import { RateLimiterMemory } from "rate-limiter-flexible";

import { actorOfToken } from "@/lib/features/identity/shared/authenticate";
import { Refusal } from "@/lib/platform/errors/errors";
import { type Actor, ANONYMOUS } from "@/lib/platform/kernel/actor";
import type { Client } from "@/lib/platform/kernel/clients";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";
import { actorOfCookie } from "@/lib/surfaces/web/cookie-actor";

const shared = globalThis as { skillyardTokenLimiter?: RateLimiterMemory };

/** Null if the request has no bearer token. */
export async function actorOfBearer(request: Request): Promise<Actor | null> {
  const authorization = request.headers.get("authorization");
  if (authorization === null || !/^bearer\b/i.test(authorization)) return null;
  return actorOfSecret(authorization.slice("bearer".length).trim(), request);
}

/** git sends the token as the password of HTTP Basic, with any user name. */
export async function actorOfGitRequest(request: Request): Promise<Actor> {
  const [, encoded] = /^basic +(.*)/i.exec(request.headers.get("authorization") ?? "") ?? [];
  if (encoded === undefined) return (await actorOfBearer(request)) ?? ANONYMOUS;
  const credentials = Buffer.from(encoded, "base64").toString();
  return actorOfSecret(credentials.slice(credentials.indexOf(":") + 1).trim(), request);
}

async function actorOfSecret(secret: string, request: Request): Promise<Actor> {
  const actor = await actorOfToken(secret, clientOfRequest(request));
  if (actor.kind === "person" && actor.token) await countCall(actor.token.id);
  return actor;
}

/** The API answers in English, unless the answer `isForPerson` in the console. */
export async function actorOfRequest(request: Request, isForPerson = false): Promise<Actor> {
  const { method, headers } = request;
  const bearer = await actorOfBearer(request);
  if (bearer) return bearer;

  const actor = await actorOfCookie(headers);
  // Protects against cross-site request forgery.
  if (actor.kind === "person" && method !== "GET" && !isOwnOrigin(headers)) {
    throw new Refusal(
      "forbidden",
      msg(
        "origin_required",
        "A request with the console's cookie needs an Origin header that matches this server.",
      ),
    );
  }
  return actor.kind === "system" || isForPerson ? actor : { ...actor, language: undefined };
}

function isOwnOrigin(headers: Headers): boolean {
  const origin = headers.get("origin") ?? "";
  return (
    origin === readSettings().url || (URL.canParse(origin) && new URL(origin).host === headers.get("host"))
  );
}

export async function countCall(tokenId: string): Promise<void> {
  const limiter = (shared.skillyardTokenLimiter ??= new RateLimiterMemory({
    points: readSettings().tokenCallsPerMinute,
    duration: 60,
  }));
  await limiter.consume(tokenId).catch(() => {
    throw new Refusal(
      "rate_limited",
      msg("token_rate_limited", "This token has reached its limit of {limit, number} calls per minute.", {
        limit: limiter.points,
      }),
    );
  });
}

const BY_USER_AGENT: [RegExp, Client][] = [
  [/claude-(code|cli)/i, "claude-code"],
  [/codex/i, "codex"],
  [/cursor/i, "cursor"],
  [/^skillyard\//, "cli"],
];

/** Guessed from the path and the User-Agent. Used only for metrics, and never for access. */
function clientOfRequest({ url, headers }: Request): Client {
  const { pathname } = new URL(url);
  if (
    pathname === "/api/v1/usage/claude-code" ||
    headers.get("user-agent") === "skillyard-plugin (claude-code)"
  )
    return "claude-code-hooks";
  if (pathname.startsWith("/marketplace.git")) return "marketplace";
  if (pathname.startsWith("/api/v1/tools")) return "openai";
  const named = BY_USER_AGENT.find(([pattern]) => pattern.test(headers.get("user-agent") ?? ""));
  return named?.[1] ?? (pathname === "/api/mcp" ? "mcp" : "api");
}
