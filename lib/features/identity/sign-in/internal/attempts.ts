import { RateLimiterPostgres, RateLimiterRes } from "rate-limiter-flexible";

import { database, databasePool } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";

const LIMITS = {
  password: { points: 10, duration: 15 * 60 },
  reset: { points: 3, duration: 3600 },
};

type Kind = keyof typeof LIMITS;

/** Counts are in Postgres, so that all servers share them and they survive a restart. */
function limiterFor(kind: Kind): RateLimiterPostgres {
  return new RateLimiterPostgres({
    storeClient: databasePool(),
    storeType: "pool",
    tableName: "sign_in_attempts",
    tableCreated: true,
    clearExpiredByTimeout: false,
    keyPrefix: kind,
    ...LIMITS[kind],
  });
}

/** Counts unknown addresses too, so that the limit doesn't reveal who has an account. */
export async function countAttempt(kind: Kind, email: string): Promise<void> {
  await limiterFor(kind)
    .consume(sha256(email))
    .catch((cause: unknown) => {
      if (!(cause instanceof RateLimiterRes)) throw cause;
      const minutes = Math.ceil(cause.msBeforeNext / 60_000);
      throw new Refusal(
        "rate_limited",
        kind === "password"
          ? msg(
              "too_many_attempts",
              "Too many failed attempts. Try again in {minutes, plural, one {# minute} other {# minutes}}.",
              { minutes },
            )
          : msg(
              "too_many_resets",
              "Too many requests for this address. Try again in {minutes, plural, one {# minute} other {# minutes}}.",
              { minutes },
            ),
      );
    });
  await database().signInAttempts.deleteMany({ where: { expire: { lt: Date.now() } } });
}

export async function resetFailedAttempts(email: string): Promise<void> {
  await limiterFor("password").delete(sha256(email));
}
