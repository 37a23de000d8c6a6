import { type NextRequest, NextResponse } from "next/server";

/** Tells a page its own address, so that signing in can lead back to it. No access rule depends on this. */
export function proxy({ headers, nextUrl }: NextRequest): NextResponse {
  const withAddress = new Headers(headers);
  withAddress.set("x-address", nextUrl.pathname + nextUrl.search);
  return NextResponse.next({ request: { headers: withAddress } });
}

export const config = {
  matcher: [{ source: "/((?!api/|_next/).*)", missing: [{ type: "header", key: "next-action" }] }],
};
