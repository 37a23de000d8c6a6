import { type NextRequest, NextResponse } from "next/server";

import { LIMITS } from "./lib/platform/limits";
import { pagePolicy } from "./lib/surfaces/web/content-policy";

export async function proxy(request: NextRequest): Promise<Response> {
  const { method, headers, nextUrl } = request;
  if (method === "POST" && Number(headers.get("content-length") ?? Infinity) > LIMITS.formBytes) {
    // It brings the database client with it, and few requests need it.
    const { checkActionBody } = await import("./lib/surfaces/web/check-action-body");
    const refusal = await checkActionBody(request);
    if (refusal) return refusal;
  }
  const isPage = !headers.has("next-action") && !/^\/(api|share|_next)\//.test(nextUrl.pathname);
  return isPage ? preparePage(request) : NextResponse.next();
}

/** Gives a page its content policy, and its own address, so that signing in can lead back to it. No access rule depends on this. */
function preparePage({ headers, nextUrl }: NextRequest): NextResponse {
  const policy = pagePolicy(btoa(crypto.randomUUID()));
  const forPage = new Headers(headers);
  forPage.set("x-address", nextUrl.pathname + nextUrl.search);
  // Next.js takes the nonce for its scripts from here.
  forPage.set("content-security-policy", policy);
  const response = NextResponse.next({ request: { headers: forPage } });
  response.headers.set("content-security-policy", policy);
  // By the public address, which also makes cookies Secure, and not by a header that anyone can send.
  if (process.env.NEXTAUTH_URL?.startsWith("https:"))
    response.headers.set("strict-transport-security", "max-age=31536000");
  return response;
}

export const config = {
  matcher: [
    "/((?!api/|share/|marketplace\\.git|_next/).*)",
    // Next.js takes a server action at any address that has no route of its own.
    {
      source:
        "/((?!api/v1/.|api/auth/.|marketplace\\.git/.|api/mcp$|api/otlp/v1/logs$|api/otlp/v1/metrics$).*)",
      has: [{ type: "header", key: "next-action" }],
    },
    {
      source:
        "/((?!api/v1/.|api/auth/.|marketplace\\.git/.|api/mcp$|api/otlp/v1/logs$|api/otlp/v1/metrics$).*)",
      has: [{ type: "header", key: "content-type" }],
    },
  ],
};
