import { parseCookie } from "cookie";
import { getToken, type GetTokenParams } from "next-auth/jwt";

import { actorOfSession } from "@/lib/features/identity/shared/authenticate";
import { type Actor, ANONYMOUS } from "@/lib/platform/kernel/actor";
import { readSettings } from "@/lib/platform/settings/settings";

import { DEMO_COOKIE, readDemo } from "./demo";
import { languageOfRequest } from "./request-language";

export async function actorOfCookie(headers: Pick<Headers, "get">): Promise<Actor> {
  const { secret } = readSettings();
  // No other header is passed, since getToken would also accept a bearer header as a session.
  const req = { cookies: parseCookie(headers.get("cookie") ?? "") } as GetTokenParams["req"];
  const token = await getToken({ req, secret, cookieName: readDemo() ? DEMO_COOKIE.name : undefined });
  const actor = token?.sub ? await actorOfSession(token.sub) : ANONYMOUS;
  const language = languageOfRequest(headers, actor.kind === "person" ? actor.stored?.language : null);
  return actor.kind === "system" ? actor : { ...actor, language };
}
