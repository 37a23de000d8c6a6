// The endpoints that an OAuth client calls. Their errors have OAuth's shape, and not that of our problems.

import { attempt } from "es-toolkit";
import { RateLimiterMemory } from "rate-limiter-flexible";

import { issueTokens } from "@/lib/features/identity/oauth/issue-tokens";
import { registerClient } from "@/lib/features/identity/oauth/register-client";
import { revokeGrant } from "@/lib/features/identity/oauth/revoke-grant";
import { ERROR_STATUS, Refusal } from "@/lib/platform/errors/errors";
import { toRefusal } from "@/lib/platform/errors/problem";
import { ANONYMOUS } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { observe } from "@/lib/surfaces/rest/observe";
import { FORM_BODY, readBody } from "@/lib/surfaces/rest/request-body";
import { NO_STORE } from "@/lib/surfaces/rest/responses";

export function handleRegistration(request: Request): Promise<Response> {
  return answer(registerClient.name, async () => {
    await countRegistration(request.headers);
    const body = await readBody(request, FORM_BODY);
    const [, metadata] = attempt(() => JSON.parse(body) as never);
    return toResponse(await execute(registerClient, ANONYMOUS, metadata!), 201);
  });
}

export const handleToken = (request: Request) => handleForm(issueTokens, request);
export const handleRevocation = (request: Request) => handleForm(revokeGrant, request);

function handleForm(operation: typeof issueTokens | typeof revokeGrant, request: Request): Promise<Response> {
  return answer(operation.name, async () => {
    const form = await readBody(request, FORM_BODY);
    const authorization = request.headers.get("authorization") ?? undefined;
    const result = await execute(operation as typeof revokeGrant, ANONYMOUS, { form, authorization });
    return toResponse(result, "error" in result ? (result.error === "invalid_client" ? 401 : 400) : 200);
  });
}

function answer(operation: string, work: () => Promise<Response>): Promise<Response> {
  return observe({ operation }, () =>
    work().catch((cause: unknown) => {
      const refusal = toRefusal(cause);
      // The only "forbidden" here is a closed instance. A client must keep its tokens, and try again.
      const status =
        { invalid_input: 400, forbidden: 503 }[refusal.code as string] ?? ERROR_STATUS[refusal.code];
      return toResponse({ error: errorNameOf(refusal), error_description: refusal.message }, status);
    }),
  );
}

function errorNameOf({ code, fields }: Refusal): string {
  if (code === "internal") return "server_error";
  if (code === "rate_limited" || code === "forbidden") return "temporarily_unavailable";
  if (code !== "invalid_input") return "invalid_request";
  return fields[0]?.field.startsWith("redirect_uris") ? "invalid_redirect_uri" : "invalid_client_metadata";
}

function toResponse(body: object, status: number): Response {
  const headers = {
    ...NO_STORE,
    ...(status === 401 && { "www-authenticate": 'Basic realm="Skillyard"' }),
    ...(status === 429 && { "retry-after": "60" }),
  };
  return Response.json(body, { status, headers });
}

const perAddress = new RateLimiterMemory({ points: LIMITS.oauthRegistrationsPerMinute, duration: 60 });
const inTotal = new RateLimiterMemory({ points: 10 * LIMITS.oauthRegistrationsPerMinute, duration: 60 });

/** A proxy appends the caller's address. With no proxy a caller can name any, so the total is limited too. */
async function countRegistration(headers: Headers): Promise<void> {
  const address = headers.get("x-forwarded-for")?.split(",").at(-1)?.slice(0, 50) ?? "";
  try {
    // Checked first, so that made-up addresses can't fill the memory.
    if ((await inTotal.get("all"))?.remainingPoints !== 0) await perAddress.consume(address);
    await inTotal.consume("all");
  } catch {
    throw new Refusal(
      "rate_limited",
      msg("oauth_registration_rate_limited", "Too many apps are registering. Try again in a minute."),
    );
  }
}
