import type { NextAuthOptions } from "next-auth";
import credentials from "next-auth/providers/credentials";
import type { z } from "zod";

import { actorOfSession } from "@/lib/features/identity/shared/authenticate";
import { SESSION_SECONDS } from "@/lib/features/identity/shared/sessions";
import { signIn } from "@/lib/features/identity/sign-in/sign-in";
import { signInByLink } from "@/lib/features/identity/sign-in/sign-in-by-link";
import { signInThroughIssuer } from "@/lib/features/identity/sign-in/sign-in-through-issuer";
import { signOut } from "@/lib/features/identity/sign-in/sign-out";
import { toProblem } from "@/lib/platform/errors/problem";
import { type Actor, SINGLE_SIGN_ON, translatorOf } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import type { Operation } from "@/lib/platform/kernel/operation";
import { log } from "@/lib/platform/log";
import { readSettings } from "@/lib/platform/settings/settings";

import { type Demo, DEMO_COOKIE, isOwnHost, readDemo } from "./demo";
import { type IssuerProfile, issuerProvider } from "./issuer-provider";
import { languageOfRequest } from "./request-language";

/** The cookie holds only a session id. Everything else is read from the database on each request. */
export function authOptions(): NextAuthOptions {
  const demo = readDemo();
  const { secret, issuer, url } = readSettings();
  return {
    secret,
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    ...(demo && { cookies: { sessionToken: DEMO_COOKIE } }),
    pages: { signIn: "/sign-in", signOut: "/settings/account", error: "/sign-in" },
    providers: [
      credentials({
        credentials: { email: {}, password: {} },
        authorize: (given, request) => startSession(visitorOf(request), given?.email, given?.password),
      }),
      credentials({
        id: "link",
        credentials: { secret: {} },
        authorize: (given, request) =>
          toNextAuthUser(signInByLink, visitorOf(request), { secret: given?.secret ?? "" }),
      }),
      ...(issuer ? [issuerProvider(issuer)] : []),
      ...(demo ? [demoProvider(demo)] : []),
    ],
    callbacks: {
      async signIn({ user, account, profile }) {
        if (account?.type !== "oauth") return true;
        try {
          const { idToken, userInfo } = profile as IssuerProfile;
          user.id = (await execute(signInThroughIssuer, SINGLE_SIGN_ON, { idToken, userInfo })).sessionId;
          return true;
        } catch (error) {
          return `${url}/sign-in?error=${toProblem(error).code}`;
        }
      },
      async session({ session, token }) {
        const actor = await actorOfSession(token.sub ?? "");
        // An empty object is how next-auth says "signed out".
        if (actor.kind !== "person") return {} as typeof session;
        return { expires: session.expires, user: { name: actor.name, email: actor.email } };
      },
    },
    events: {
      async signOut({ token }) {
        const sessionId = token.sub ?? "";
        const actor = await actorOfSession(sessionId);
        if (actor.kind === "person") await execute(signOut, actor, { sessionId });
      },
    },
    // next-auth's default logger prints stack traces.
    logger: { error: logFailure, warn: () => {}, debug: () => {} },
  };
}

/** The cause tells an operator what is wrong with the issuer's settings. */
function logFailure(code: string, detail: Error | { error: Error }): void {
  const { message } = "error" in detail && detail.error instanceof Error ? detail.error : (detail as Error);
  // Cut off the rest, where openid-client quotes the values that it compared.
  const cause = code.includes("OAUTH") ? message?.split(/, expected|\n/)[0] : undefined;
  log.warn({ source: "sign-in", cause }, code);
}

/** A normal sign-in with the demo's password filled in, so it opens only the accounts that the demo created. */
function demoProvider({ password }: Demo) {
  return credentials({
    id: "demo",
    credentials: { email: {} },
    authorize(given, { headers }) {
      if (!isOwnHost(new Headers(headers))) throw new Error(`Open the demo at ${readSettings().url}.`);
      return startSession(visitorOf({ headers }), given?.email, password);
    },
  });
}

function visitorOf({ headers }: { headers?: Record<string, string> }): Actor {
  return { kind: "anonymous", language: languageOfRequest(new Headers(headers)) };
}

function startSession(visitor: Actor, email = "", password = ""): Promise<{ id: string }> {
  return toNextAuthUser(signIn, visitor, { email, password });
}

async function toNextAuthUser<Input extends z.ZodType>(
  operation: Operation<Input, typeof signIn.output>,
  visitor: Actor,
  input: z.input<Input>,
): Promise<{ id: string }> {
  try {
    return { id: (await execute(operation, visitor, input)).sessionId };
  } catch (error) {
    const t = translatorOf(visitor);
    const { errors, detail } = toProblem(error, t);
    // next-auth hands this message to the sign-in form.
    throw new Error(errors?.[0]?.field === "email" ? t("Enter a valid email address.") : detail);
  }
}
