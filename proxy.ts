import { type NextRequest, NextResponse } from "next/server";

import { LIMITS } from "./lib/platform/limits";

/** Limits the body of a server action. */
export async function proxy(request: NextRequest): Promise<Response> {
  const { method, headers } = request;
  if (method !== "POST" || Number(headers.get("content-length") ?? Infinity) <= LIMITS.formBytes)
    return NextResponse.next();
  // It brings the database client with it, and few requests need it.
  const { checkActionBody } = await import("./lib/surfaces/web/check-action-body");
  return (await checkActionBody(request)) ?? NextResponse.next();
}

// Next.js takes a server action at any address that has no route of its own.
export const config = {
  matcher: [
    { source: "/((?!api/auth/.).*)", has: [{ type: "header", key: "next-action" }] },
    { source: "/((?!api/auth/.).*)", has: [{ type: "header", key: "content-type" }] },
  ],
};
