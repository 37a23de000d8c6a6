import type { NextAuthOptions } from "next-auth";
import credentials from "next-auth/providers/credentials";

import { log } from "@/lib/base/log";
import { toProblem } from "@/lib/base/problem";
import { readSettings } from "@/lib/base/settings";
import { ANONYMOUS } from "@/lib/kernel/actor";
import { execute } from "@/lib/kernel/execute";
import { actorOfSession } from "@/lib/people/authenticate";
import { SESSION_SECONDS, signIn } from "@/lib/people/sign-in";
import { signOut } from "@/lib/people/sign-out";

/** The cookie's subject is a session's id, not a person's: all else is read from the database on each request. */
export function authOptions(): NextAuthOptions {
  return {
    secret: readSettings().secret,
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [
      credentials({
        credentials: { email: {}, password: {} },
        async authorize(given) {
          try {
            const { sessionId } = await execute(signIn, ANONYMOUS, {
              email: given?.email ?? "",
              password: given?.password ?? "",
            });
            return { id: sessionId };
          } catch (error) {
            // next-auth hands this message to the sign-in form.
            throw new Error(toProblem(error).detail);
          }
        },
      }),
    ],
    callbacks: {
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
    // Its own logger prints stacks.
    logger: { error: (code) => log.warn({ source: "sign-in" }, code), warn: () => {}, debug: () => {} },
  };
}
