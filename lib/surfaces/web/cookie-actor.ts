import { getToken } from "next-auth/jwt";
import { NextRequest } from "next/server";

import { actorOfSession } from "@/lib/features/identity/shared/authenticate";
import { type Actor, ANONYMOUS } from "@/lib/platform/kernel/actor";
import { readSettings } from "@/lib/platform/settings/settings";

import { DEMO_COOKIE, readDemo } from "./demo";
import { languageOfRequest } from "./request-language";

export async function actorOfCookie(headers: Pick<Headers, "get">): Promise<Actor> {
  const { url, secret } = readSettings();
  // No other header is passed, since getToken would also accept a bearer header as a session.
  const req = new NextRequest(url, {
    headers: { cookie: headers.get("cookie") ?? "", "accept-language": headers.get("accept-language") ?? "" },
  });
  const token = await getToken({ req, secret, cookieName: readDemo() ? DEMO_COOKIE.name : undefined });
  const actor = token?.sub ? await actorOfSession(token.sub) : ANONYMOUS;
  const language = languageOfRequest(req, actor.kind === "person" ? actor.stored?.language : null);
  return actor.kind === "system" ? actor : { ...actor, language };
}
