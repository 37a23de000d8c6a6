import { RateLimiterPostgres, RateLimiterRes } from "rate-limiter-flexible";
import { z } from "zod";

import { sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { plural } from "@/lib/base/wording";
import { databasePool } from "@/lib/infra/database";
import { email } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";

import { passwordMatches } from "./passwords";

export const SESSION_SECONDS = 14 * 24 * 3600;

/** In Postgres, so that every server counts together and a restart forgets nothing. */
function attemptLimiter(): RateLimiterPostgres {
  return new RateLimiterPostgres({
    storeClient: databasePool(),
    storeType: "pool",
    tableName: "sign_in_attempts",
    tableCreated: true,
    clearExpiredByTimeout: false,
    points: 10,
    duration: 15 * 60,
  });
}

export const signIn = defineMutation({
  name: "sessions.start",
  summary: "Sign in with an email address and a password.",
  permission: "anyone",
  input: z.object({ email, password: z.string().max(1000) }),
  output: z.object({ sessionId: z.string() }),
  target: (input) => input.email,
  async prepare({ email, password }, { db }) {
    // Counted before the password is checked, so that guesses sent at once can't all slip through.
    const limiter = attemptLimiter();
    await limiter.consume(sha256(email)).catch((cause: unknown) => {
      if (!(cause instanceof RateLimiterRes)) throw cause;
      const wait = plural(Math.ceil(cause.msBeforeNext / 60_000), "minute");
      throw new Refusal("rate_limited", `Too many failed attempts. Try again in ${wait}.`);
    });
    const user = await db.user.findUnique({ where: { email, disabledAt: null } });
    if (!(await passwordMatches(password, user?.passwordHash)) || !user) {
      throw new Refusal("unauthenticated", "The email address or the password is wrong.");
    }
    await limiter.delete(sha256(email));
    return user;
  },
  async handle(_, { tx, prepared: user }) {
    const now = Date.now();
    await tx.session.deleteMany({ where: { userId: user.id, expiresAt: { lt: new Date(now) } } });
    await tx.signInAttempts.deleteMany({ where: { expire: { lt: now } } });
    const session = await tx.session.create({
      data: { id: newId("ses"), userId: user.id, expiresAt: new Date(now + SESSION_SECONDS * 1000) },
    });
    return { result: { sessionId: session.id }, audit: { by: user.email } };
  },
});
