import { getToken } from "next-auth/jwt";
import { NextRequest } from "next/server";

import { readSettings } from "@/lib/base/settings";
import { type Actor, ANONYMOUS } from "@/lib/kernel/actor";
import { actorOfSession } from "@/lib/people/authenticate";

export async function actorOfCookie(headers: Pick<Headers, "get">): Promise<Actor> {
  const { url, secret } = readSettings();
  // The cookie alone: getToken would take a bearer header for a sign-in too.
  const req = new NextRequest(url, { headers: { cookie: headers.get("cookie") ?? "" } });
  const token = await getToken({ req, secret });
  return token?.sub ? actorOfSession(token.sub) : ANONYMOUS;
}
