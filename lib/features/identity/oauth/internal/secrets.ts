import { databaseNow, type Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { newSecret } from "@/lib/platform/ids";

import { ACCESS_TOKEN_PREFIX } from "../../shared/authenticate";

const DAY = 24 * 3600;

export const SECRET_KINDS = {
  code: { prefix: "syc_", seconds: 600 },
  access: { prefix: ACCESS_TOKEN_PREFIX, seconds: 3600 },
  refresh: { prefix: "syr_", seconds: 90 * DAY },
};

/** Creates a grant's code, access token or refresh token, and stores only its hash. */
export async function createSecret(
  tx: Db,
  tokenId: string,
  kind: keyof typeof SECRET_KINDS,
  binding: { redirectUri?: string; codeChallenge?: string } = {},
): Promise<string> {
  const { prefix, seconds } = SECRET_KINDS[kind];
  const secret = prefix + newSecret();
  const expiresAt = new Date((await databaseNow(tx)).getTime() + seconds * 1000);
  await tx.oAuthSecret.create({ data: { hash: sha256(secret), tokenId, kind, expiresAt, ...binding } });
  return secret;
}

/** Finds a secret and its grant, which stays locked, so that two servers take turns with it. */
export async function lockSecret(tx: Db, secret: string) {
  const hash = sha256(secret);
  await tx.$executeRaw`
    SELECT FROM api_tokens WHERE id = (SELECT token_id FROM oauth_secrets WHERE hash = ${hash}) FOR NO KEY UPDATE`;
  return tx.oAuthSecret.findUnique({
    where: { hash, token: { revokedAt: null } },
    include: { token: { include: { user: { select: { email: true, disabledAt: true } } } } },
  });
}

export type StoredSecret = NonNullable<Awaited<ReturnType<typeof lockSecret>>>;
